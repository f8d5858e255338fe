import { files } from "@thenajs/store";
import { postgres } from "@thenajs/store/postgres";
import { redis } from "@thenajs/store/redis";

export const openStore = (place: string) =>
  place.startsWith("redis:") ? redis(place) : place.startsWith("postgres") ? postgres(place) : files({ dir: place });
