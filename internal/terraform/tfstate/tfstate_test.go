package tfstate

import (
	"testing"
)

func TestBothFormsOfAState(t *testing.T) {
	const outputs = `"outputs": {"name": {"value": "shop"}, "token": {"value": "t", "sensitive": true}}`
	for form, text := range map[string]string{
		"file": `{"version": 4, ` + outputs + `, "resources": [
			{"mode": "data", "type": "google_project", "name": "this", "instances": [{"attributes": {"number": 12}}]},
			{"module": "module.a[0]", "mode": "managed", "type": "google_container_cluster", "name": "main", "instances": [
				{"index_key": "x", "deposed": "1"},
				{"index_key": "x", "attributes": {"name": "shop", "description": "d"}, "dependencies": ["data.google_project.this"],
				 "sensitive_attributes": [[{"type": "get_attr", "value": "description"}]]}]}]}`,
		"show -json": `{"format_version": "1.0", "values": {` + outputs + `, "root_module": {
			"resources": [{"mode": "data", "type": "google_project", "name": "this", "values": {"number": 12}}],
			"child_modules": [{"address": "module.a[0]", "resources": [
				{"mode": "managed", "type": "google_container_cluster", "name": "main", "index": "x", "values": {"name": "shop", "description": "d"},
				 "depends_on": ["data.google_project.this"], "sensitive_values": {"description": true}}]}]}}}`,
	} {
		t.Run(form, func(t *testing.T) {
			input := []byte(text)
			state, fault := Read(input)
			if fault != nil || len(state.Managed) != 1 || len(state.Data) != 1 {
				t.Fatalf("got %+v and %v, want a resource and a data source", state, fault)
			}
			clear(input)
			cluster, project := state.Managed[0], state.Data[0]
			if cluster.Address() != `module.a[0].google_container_cluster.main["x"]` || cluster.Block() != "module.a.google_container_cluster.main" {
				t.Errorf("got the address %s and the block %s", cluster.Address(), cluster.Block())
			}
			if v := cluster.Values(); v.Get("name") != "shop" || v.Map["name"].Sensitive || !v.Map["description"].Sensitive {
				t.Errorf("got the values %+v", v)
			}
			if project.Values().Get("number") != "12" {
				t.Errorf("got %s with %+v", project.Block(), project.Values())
			}
		})
	}
}
