import { line } from "../model/format.js";
import { goTo, useAddress } from "./address.js";

/** Tags as buttons, each of which turns its filter on or off. */
export function TagButtons({ tags }: { tags: string[] }) {
  const filter = useAddress();
  if (tags.length === 0) return null;
  return (
    <div className="tags">
      {tags.map((tag) => {
        const isOn = filter.tags.includes(tag);
        const toggled = isOn ? filter.tags.filter((other) => other !== tag) : [...filter.tags, tag];
        return (
          <button
            key={tag}
            type="button"
            className="badge plain"
            aria-pressed={isOn}
            title={isOn ? "Remove this filter" : "List only the runs with this tag"}
            onClick={() => goTo({ tags: toggled })}
          >
            {line(tag, 60)}
          </button>
        );
      })}
    </div>
  );
}
