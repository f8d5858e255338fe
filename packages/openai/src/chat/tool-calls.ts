import type { CallPart, Streaming } from "@thenajs/core/provider";
import type { PartData } from "../wire.js";

/** A tool call or a piece of one. Compatible servers leave out any of its fields. */
export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null } | null;
  /** Where Gemini puts a call's signature. */
  extra_content?: unknown;
}

export function callOf({ id, function: called, extra_content }: CallDelta): CallPart<PartData> {
  const given = called?.arguments ?? "";
  const json = typeof given === "string" ? given : JSON.stringify(given);
  return {
    type: "call",
    id: id ?? "",
    name: called?.name ?? "",
    arguments: json,
    data: extra_content ? { extra_content } : undefined,
  };
}

/**
 * Assembles tool calls from streamed deltas. Servers omit or reuse both `index` and `id`, so neither alone identifies
 * the call that a delta belongs to.
 */
export function callAssembler(stream: Streaming) {
  const calls: CallPart<PartData>[] = [];
  const byIndex = new Map<CallDelta["index"], CallPart<PartData>>();
  const byId = new Map<string, CallPart<PartData>>();

  function add(delta: CallDelta): void {
    const piece = callOf(delta);
    const atIndex = byIndex.get(delta.index);
    // A new index with a name is a new call, even under an id that was used before.
    const isNewPlace = !atIndex && typeof delta.index === "number" && piece.name !== "";
    let call = isNewPlace ? undefined : atIndex?.id === piece.id ? atIndex : (byId.get(piece.id) ?? atIndex);

    const isRepeat = call?.arguments === piece.arguments;
    if (call && isSentAgain(call, piece)) call.arguments = "";
    if (!call || startsAnother(call, piece)) {
      call = { ...piece, name: piece.name || (call?.name ?? ""), arguments: "" };
      calls.push(call);
    }
    call.id ||= piece.id;
    call.name ||= piece.name;
    call.data ??= piece.data;
    stream.countArguments(call, isRepeat && call.arguments === "" ? "" : piece.arguments, call.name);
    call.arguments += piece.arguments;
    byIndex.set(delta.index, call);
    if (piece.id) byId.set(piece.id, call);
  }
  return { calls, add };
}

/**
 * Whether `piece` replaces the call's arguments: the server repeated them in full, or first sent a "{}" placeholder.
 */
function isSentAgain(call: CallPart, piece: CallPart): boolean {
  const isSameCall = piece.id ? piece.id === call.id : piece.name === "" && call.id !== "";
  return isSameCall && opensAfter(call, piece) && (call.arguments === "{}" || call.arguments === piece.arguments);
}

function startsAnother(call: CallPart, piece: CallPart): boolean {
  const differs = (key: "id" | "name") => piece[key] !== "" && call[key] !== "" && piece[key] !== call[key];
  // A different id does not by itself start a new call, because some servers generate a new id for every delta.
  return differs("name") || (differs("id") && piece.name !== "") || opensAfter(call, piece);
}

/** Whether `piece` starts a new JSON object although the call's arguments are already complete JSON. */
function opensAfter(call: CallPart, piece: CallPart): boolean {
  if (!piece.arguments.startsWith("{") || !call.arguments.trimEnd().endsWith("}")) return false;
  try {
    JSON.parse(call.arguments);
    return true;
  } catch {
    return false;
  }
}
