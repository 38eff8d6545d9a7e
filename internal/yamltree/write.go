package yamltree

import (
	"bytes"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Doc builds a YAML document in which users' text stays text.
type Doc struct{ node *yaml.Node }

// NewMap returns an empty map.
func NewMap() Doc { return Doc{&yaml.Node{Kind: yaml.MappingNode}} }

// Literal returns a number or boolean.
func Literal(text string) Doc { return Doc{&yaml.Node{Kind: yaml.ScalarNode, Value: text}} }

// Text returns a string, quoted unless every YAML reader takes it bare as that string.
func Text(text string) Doc {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./@= "
	if strings.Trim(text, safe) != "" || slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(text)) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return Doc{n}
}

// NewList returns a list, on one line if it is short.
func NewList(items ...Doc) Doc {
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	width := 0
	for _, item := range items {
		n.Content = append(n.Content, item.node)
		if width += len(item.node.Value) + 2; width > 70 || item.node.Kind != yaml.ScalarNode {
			n.Style = 0
		}
	}
	return Doc{n}
}

// Texts returns a list of strings.
func Texts(texts []string) Doc {
	items := make([]Doc, len(texts))
	for i, text := range texts {
		items[i] = Text(text)
	}
	return NewList(items...)
}

// Flow writes a map on one line.
func (d Doc) Flow() Doc {
	d.node.Style = yaml.FlowStyle
	return d
}

// Block writes each item of a list on a line of its own.
func (d Doc) Block() Doc {
	if len(d.node.Content) > 0 {
		d.node.Style = 0
	}
	return d
}

// Comment puts a comment after a value that fits on one line.
func (d Doc) Comment(text string) Doc {
	if d.node.Kind == yaml.ScalarNode || d.node.Style == yaml.FlowStyle {
		d.node.LineComment = strings.Join(strings.Fields(text), " ")
	}
	return d
}

// Set stores value under a path of keys, making maps on the way.
func (d Doc) Set(value Doc, keys ...string) {
	content := d.node.Content
	i := 0
	for i < len(content) && content[i].Value != keys[0] {
		i += 2
	}
	if i == len(content) {
		d.node.Content = append(d.node.Content, Text(keys[0]).node, NewMap().node)
	}
	if len(keys) == 1 {
		d.node.Content[i+1] = value.node
		return
	}
	Doc{d.node.Content[i+1]}.Set(value, keys[1:]...)
}

// Bytes prints a map, with a blank line around each section.
func (d Doc) Bytes() ([]byte, error) {
	var out bytes.Buffer
	afterSection := false
	for pair := range slices.Chunk(d.node.Content, 2) {
		section := pair[1].Kind != yaml.ScalarNode && pair[1].Style != yaml.FlowStyle
		if (section || afterSection) && out.Len() > 0 {
			out.WriteByte('\n')
		}
		afterSection = section
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		if err := encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: pair}); err != nil {
			return nil, err
		}
		if err := encoder.Close(); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}
