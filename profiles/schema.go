package profiles

import _ "embed" // for the schema

//go:embed schema.json
var schema string

// Schema returns the JSON Schema of a profile, for editors. It describes shape
// only: Load also judges the values, and how they fit together.
func Schema() []byte { return []byte(schema) }
