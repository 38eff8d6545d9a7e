package tfstate

import (
	"encoding/json"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Resource is one instance of a managed resource or of a data source.
type Resource struct {
	Module     string // such as module.gke["a"], or "" in the root module
	Type, Name string
	Key        string // such as [0] or ["a"], or ""
	// Provider is google, google-beta and so on, and Alias the name of its configuration. show -json has no alias.
	Provider, Alias string
	Data, Tainted   bool

	block   string
	encoded *encoded
}

// encoded is the part of an instance that stays JSON until it is asked for. Decoded, it is several times as large.
type encoded struct {
	attributes json.RawMessage
	// A state file has the paths of the sensitive values, and show -json has a tree of marks.
	sensitivePaths [][]step
	sensitiveMarks json.RawMessage
}

// Values decodes the attributes. Each call decodes them again, so keep the result if a loop needs it.
func (r Resource) Values() Value {
	if r.encoded == nil {
		return Value{}
	}
	values := decode(r.encoded.attributes)
	if r.encoded.sensitiveMarks != nil {
		values.markLike(decode(r.encoded.sensitiveMarks))
	}
	for _, path := range r.encoded.sensitivePaths {
		values.markPath(path)
	}
	return values
}

// Typed decodes the attributes with the types that JSON gives them. It returns cty.NilVal if there are none.
func (r Resource) Typed() cty.Value {
	var typed ctyjson.SimpleJSONValue
	if r.encoded == nil || typed.UnmarshalJSON(r.encoded.attributes) != nil {
		return cty.NilVal
	}
	return typed.Value
}

// Address returns the resource's address, as HCL.
func (r Resource) Address() string {
	address := r.Type + "." + r.Name + r.Key
	if r.Data {
		address = "data." + address
	}
	return strings.TrimPrefix(r.Module+"."+address, ".")
}

// Block returns the address of the resource's block, with no instance keys.
func (r Resource) Block() string { return r.block }

// WithoutKeys returns an address less its instance keys, or "" if it is no address.
func WithoutKeys(address string) string {
	traversal, problems := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if problems.HasErrors() {
		return ""
	}
	names := []string{traversal.RootName()}
	for _, step := range traversal {
		if attr, isName := step.(hcl.TraverseAttr); isName {
			names = append(names, attr.Name)
		}
	}
	return strings.Join(names, ".")
}
