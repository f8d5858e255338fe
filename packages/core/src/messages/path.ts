// A path is the place of a step or a call in its run, such as "Essay/Writer#2/tool:1.0". Journals store paths.

/** Escapes a name for use as one segment of a path, where these characters have meanings. */
export const segmentOf = (name: string) => name.replace(/[%/#@:~]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

/** Whether the step or call at `path` runs inside the one at `outer`, at any depth. A path is not inside itself. */
export function isInside(path: string, outer: string): boolean {
  return path[outer.length] === "/" && path.startsWith(outer);
}

/** The path of the tool that has made this call with `ctx.callTool()`, if a tool has made it. */
export const callerOf = (path: string) => path.match(/^(.+)\/call:[^/]+$/)?.[1];

/**
 * The paths of the steps and calls that `path` runs inside, the outermost first.
 *
 * @example
 * parentPaths("Essay/Writer/chat:1"); // ["Essay", "Essay/Writer"]
 */
export function parentPaths(path: string): string[] {
  const parents: string[] = [];
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) parents.push(path.slice(0, at));
  return parents;
}

/**
 * The path of a tool call, from that of the model call that asked for it and its index in the reply.
 *
 * @example
 * toolCallPath("Essay/Writer/chat:2", 0); // "Essay/Writer/tool:2.0"
 */
export const toolCallPath = (chatPath: string, index: number) =>
  chatPath.replace(/chat:(\d+)(\.\d+)?$/, `tool:$1.${index}`);
