package yamltree

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// A Reader stores the value of a node, which is no alias. Those here take null for empty. Their errors start with
// the line, and quote nothing.
type Reader func(*yaml.Node) error

func expected(node *yaml.Node, what string) error {
	return fmt.Errorf("line %d: expected %s", node.Line, what)
}

// Text reads a scalar as it is written.
func Text(into *string) Reader {
	return func(node *yaml.Node) error {
		switch {
		case node.Kind != yaml.ScalarNode:
			return expected(node, "a single value")
		case node.Tag == "!!binary":
			if node.Decode(into) != nil {
				return expected(node, "base64")
			}
		case !IsNull(node):
			*into = node.Value
		}
		return nil
	}
}

// TextMap reads a mapping of scalars.
func TextMap(into *map[string]string) Reader {
	return func(node *yaml.Node) error {
		*into = map[string]string{}
		return Each(node, func(key string, value *yaml.Node) error {
			var text string
			err := Text(&text)(Resolve(value))
			(*into)[key] = text
			return err
		})
	}
}

// List reads a list, less its null items, each with the reader that item returns for it.
func List[T any](into *[]T, item func(*T) Reader) Reader {
	return func(node *yaml.Node) error {
		if node.Kind != yaml.SequenceNode && !IsNull(node) {
			return expected(node, "a list")
		}
		*into = slices.Grow(*into, len(node.Content))
		for _, child := range node.Content {
			if IsNull(Resolve(child)) {
				continue
			}
			var value T
			if err := item(&value)(Resolve(child)); err != nil {
				return err
			}
			*into = append(*into, value)
		}
		return nil
	}
}

// Fields are the readers for some keys of a mapping.
type Fields map[string]Reader

// Read reads those keys, and skips all others.
func (f Fields) Read(node *yaml.Node) error {
	return Each(node, func(key string, value *yaml.Node) error {
		if read, known := f[key]; known {
			return read(Resolve(value))
		}
		return nil
	})
}

// Each visits each key of a mapping once: its own, and then those that it merges with <<, where the first wins.
// A value may be an alias.
func Each(node *yaml.Node, visit func(key string, value *yaml.Node) error) error {
	if IsNull(node) {
		return nil
	}
	walk := mappingWalk{visit: visit, lastIn: map[string]int{}}
	return walk.mapping(node)
}

type mappingWalk struct {
	visit func(key string, value *yaml.Node) error
	// count numbers the mappings, and lastIn is the last that had each key. That tells a repeat from an override.
	count  int
	lastIn map[string]int
}

func (w *mappingWalk) mapping(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return expected(node, "keys with values")
	}
	w.count++
	var merged []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := Resolve(pair[0]), pair[1]
		last := w.lastIn[key.Value]
		w.lastIn[key.Value] = w.count
		switch {
		case key.Kind != yaml.ScalarNode, last == w.count:
			return expected(pair[0], "a key that is a single value, and is not repeated")
		case key.Tag == "!!merge":
			merged = mergedMappings(Resolve(value))
		case last == 0:
			if err := w.visit(key.Value, value); err != nil {
				return err
			}
		}
	}
	for _, other := range merged {
		if err := w.mapping(Resolve(other)); err != nil {
			return err
		}
	}
	return nil
}

// mergedMappings returns what the value of << names: one mapping, or a list of them.
func mergedMappings(value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}
