package lab

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"gopkg.in/yaml.v3"

	"github.com/gkeform/gkeform/profiles"
)

// edit is one thing that a user does, as steps with " + " between them:
//
//	KEY VALUE                  sets a profile field, as in verdicts.txtar; null removes it
//	FILE set BLOCK.NAME EXPR   sets an argument; a variable file has no BLOCK
//	FILE unset BLOCK.NAME      removes an argument
//	FILE drop BLOCK            removes a block
//	FILE add TEXT              appends, creating the file if need be
//	FILE replace OLD => NEW    replaces text; the file * is all of the user's files
//	FILE rename NAME           renames the file
//
// In text, \n is a new line. If OLD ends in a space, both OLD and NEW are in quotes.
type edit string

// parseEdits reads an edit from each line. An indented line continues the one before.
func parseEdits(text []byte) (edits []edit) {
	for line := range strings.Lines(strings.ReplaceAll(string(text), "\n  + ", " + ")) {
		edits = append(edits, edit(strings.TrimSpace(line)))
	}
	return edits
}

// apply changes the user's files, by name. It fails if what a step names is not there.
func (e edit) apply(files Files) error {
	for step := range strings.SplitSeq(string(e), " + ") {
		target, rest, _ := strings.Cut(step, " ")
		var err error
		if target == "*" || slices.Contains([]string{".tf", ".tfvars", ".yaml"}, path.Ext(target)) {
			err = editFile(files, target, strings.ReplaceAll(rest, `\n`, "\n"))
		} else {
			files[profiles.FileName], err = editProfile(files[profiles.FileName], target, rest)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", step, err)
		}
	}
	return nil
}

func editFile(files Files, name, step string) (err error) {
	switch verb, rest, _ := strings.Cut(step, " "); verb {
	case "add":
		files[name] = slices.Concat(files[name], []byte("\n"+rest+"\n"))
	case "replace":
		return replaceText(files, name, rest)
	case "rename":
		if files[name] == nil {
			return fmt.Errorf("there is no %s", name)
		}
		files[rest] = files[name]
		delete(files, name)
	default:
		files[name], err = editHCL(files[name], verb, rest)
	}
	return err
}

func replaceText(files Files, pattern, step string) error {
	from, to, _ := strings.Cut(step, " => ")
	if strings.HasSuffix(from, ` "`) {
		from, to = strings.Trim(from, `"`), strings.Trim(to, `"`)
	}
	found := false
	for name, content := range files {
		if (pattern == "*" || pattern == name) && bytes.Contains(content, []byte(from)) {
			files[name], found = bytes.ReplaceAll(content, []byte(from), []byte(to)), true
		}
	}
	// With *, the text is a reference, which not every deployment has.
	if !found && pattern != "*" {
		return fmt.Errorf("%s lacks %q", pattern, from)
	}
	return nil
}

func editHCL(source []byte, verb, step string) ([]byte, error) {
	file, diagnostics := hclwrite.ParseConfig(source, "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	address, expression, _ := strings.Cut(step, " ")
	body, name := file.Body(), address
	if dot := strings.LastIndex(address, "."); dot >= 0 && verb != "drop" {
		block := findBlock(body, address[:dot])
		if block == nil {
			return nil, fmt.Errorf("there is no block %s", address[:dot])
		}
		body, name = block.Body(), address[dot+1:]
	}
	switch {
	case verb == "set":
		body.SetAttributeRaw(name, hclwrite.Tokens{{Type: hclsyntax.TokenIdent, Bytes: []byte(expression)}})
	case verb == "unset" && body.RemoveAttribute(name) != nil:
	case verb == "drop" && body.RemoveBlock(findBlock(body, address)):
	default:
		return nil, fmt.Errorf("cannot %s %s", verb, address)
	}
	return file.Bytes(), nil
}

func findBlock(body *hclwrite.Body, address string) *hclwrite.Block {
	for _, b := range body.Blocks() {
		if strings.TrimPrefix(strings.Join(append([]string{b.Type()}, b.Labels()...), "."), "resource.") == address {
			return b
		}
	}
	return nil
}

func editProfile(source []byte, key, value string) ([]byte, error) {
	var document, parsed yaml.Node
	if err := yaml.Unmarshal(source, &document); err != nil {
		return nil, err
	}
	if err := yaml.Unmarshal([]byte(value), &parsed); err != nil {
		return nil, err
	}
	setField(document.Content[0], strings.Split(key, "."), parsed.Content[0])
	return yaml.Marshal(&document)
}

// setField sets the field at a path, or removes it if the value is null.
func setField(section *yaml.Node, at []string, value *yaml.Node) {
	remove := value.Tag == "!!null"
	i := 0
	for i < len(section.Content) && section.Content[i].Value != at[0] {
		i += 2
	}
	if i == len(section.Content) {
		if remove {
			return
		}
		section.Content = append(section.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: at[0]}, &yaml.Node{})
	}
	switch {
	case len(at) > 1:
		if section.Content[i+1].Kind != yaml.MappingNode {
			section.Content[i+1] = &yaml.Node{Kind: yaml.MappingNode}
		}
		setField(section.Content[i+1], at[1:], value)
	case remove:
		section.Content = slices.Delete(section.Content, i, i+2)
	default:
		section.Content[i+1] = value
	}
}

// changesReference reports whether two profiles differ in a reference, or in where one stands.
func changesReference(before, after []byte) (bool, error) {
	var references [2]map[string]string
	for i, source := range [][]byte{before, after} {
		var document map[string]any
		if err := yaml.Unmarshal(source, &document); err != nil {
			return false, err
		}
		references[i] = map[string]string{}
		leaves(references[i], "", document)
		maps.DeleteFunc(references[i], func(at, _ string) bool { return !strings.HasSuffix(at, ".ref") })
	}
	return !maps.Equal(references[0], references[1]), nil
}
