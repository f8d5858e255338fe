export const DEFAULT_SCHEMA = "thena";

/** The names of the store's tables and functions. They end with the version of the format. */
export function namesIn(schema: string) {
  if (typeof schema !== "string" || !/^[\w-]{1,63}$/.test(schema)) {
    throw new TypeError('postgres(): "schema" must be 1 to 63 letters, digits, "_" or "-".');
  }
  const named = (name: string) => `"${schema}".${name}_v1`;
  return {
    logs: named("logs"),
    lines: named("lines"),
    listings: named("listings"),
    write: named("write"),
    remove: named("remove"),
  };
}

/**
 * The SQL that makes the store's tables and functions, for a migration. The store runs it by itself if they are missing.
 */
export function schemaSql(schema = DEFAULT_SCHEMA): string {
  const { logs, lines, listings, write, remove } = namesIn(schema);
  return `-- CREATE SCHEMA IF NOT EXISTS would need a right on the database even where the schema exists.
DO $$ BEGIN
  IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = '${schema}') THEN CREATE SCHEMA "${schema}"; END IF;
END $$;

-- A write changes no indexed column and finds room on its page, so it adds no index entry.
CREATE TABLE ${logs} (
  id bigint GENERATED ALWAYS AS IDENTITY,
  key text COLLATE "C" PRIMARY KEY,
  listings text NOT NULL,
  length integer NOT NULL,
  version text NOT NULL,
  head text NOT NULL
) WITH (fillfactor = 60);

CREATE TABLE ${lines} (
  log bigint,
  position integer,
  line text NOT NULL,
  PRIMARY KEY (log, position)
);

CREATE TABLE ${listings} (
  listing text COLLATE "C",
  sort text COLLATE "C",
  key text COLLATE "C",
  PRIMARY KEY (listing, sort, key)
);

-- A function keeps its plans, even behind a pooler. Those that are made while the tables are small must use the indexes too.
CREATE FUNCTION ${write}(
  _key text, _expect text, _version text, _keep integer, _append text[], _head text, _listings text, _sync boolean
) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
  _id bigint;
  _length integer := 0;
  _before text := '{}';
  _kept integer := 0;
  _entry record;
BEGIN
  IF _expect IS NULL THEN
    INSERT INTO ${logs} (key, listings, length, version, head)
      VALUES (_key, coalesce(_listings, '{}'), cardinality(_append), _version, coalesce(_head, ''))
      ON CONFLICT DO NOTHING RETURNING id INTO _id;
  ELSE
    -- Most writes erase no line and change no listing, and so need nothing of the old row.
    UPDATE ${logs} SET length = length + cardinality(_append), version = _version, head = coalesce(_head, head)
      WHERE key = _key AND version = _expect AND length <= _keep AND listings = coalesce(_listings, listings)
      RETURNING id, length - cardinality(_append), listings INTO _id, _kept, _before;
    IF NOT FOUND THEN
      -- This needs no lock. If the UPDATE still finds the version, nothing has changed in between.
      SELECT length, listings INTO _length, _before FROM ${logs} WHERE key = _key AND version = _expect;
      _kept := least(_length, _keep);
      IF FOUND THEN
        UPDATE ${logs} SET listings = coalesce(_listings, listings), length = _kept + cardinality(_append),
          version = _version, head = coalesce(_head, head)
          WHERE key = _key AND version = _expect RETURNING id INTO _id;
      END IF;
    END IF;
  END IF;
  IF _id IS NULL THEN
    RETURN EXISTS (SELECT FROM ${logs} WHERE key = _key AND version = _version);
  END IF;

  IF _kept < _length THEN
    DELETE FROM ${lines} WHERE log = _id AND position >= _kept;
  END IF;
  IF cardinality(_append) = 1 THEN
    INSERT INTO ${lines} VALUES (_id, _kept, _append[1]);
  ELSIF cardinality(_append) > 1 THEN
    INSERT INTO ${lines} SELECT _id, _kept + n - 1, line FROM unnest(_append) WITH ORDINALITY AS added (line, n);
  END IF;
  IF _listings <> _before THEN
    FOR _entry IN SELECT key, gone.value AS was, come.value AS becomes
      FROM json_each_text(_before::json) gone FULL JOIN json_each_text(_listings::json) come USING (key)
      WHERE gone.value IS DISTINCT FROM come.value
    LOOP
      IF _entry.was IS NOT NULL THEN
        DELETE FROM ${listings} WHERE listing = _entry.key AND sort = _entry.was AND key = _key;
      END IF;
      IF _entry.becomes IS NOT NULL THEN
        INSERT INTO ${listings} VALUES (_entry.key, _entry.becomes, _key) ON CONFLICT DO NOTHING;
      END IF;
    END LOOP;
  END IF;
  IF NOT _sync THEN
    SET LOCAL synchronous_commit = off;
  END IF;
  RETURN true;
END $$;

CREATE FUNCTION ${remove}(_key text, _expect text)
RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
  _id bigint;
  _before text;
  _entry record;
BEGIN
  DELETE FROM ${logs} WHERE key = _key AND version = coalesce(_expect, version) RETURNING id, listings INTO _id, _before;
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  DELETE FROM ${lines} WHERE log = _id;
  FOR _entry IN SELECT * FROM json_each_text(_before::json) LOOP
    DELETE FROM ${listings} WHERE listing = _entry.key AND sort = _entry.value AND key = _key;
  END LOOP;
  RETURN true;
END $$;
`;
}
