// Package strictyaml reads the YAML files that users write for stack-doctor. A key that it does not know
// is an error with its line, because a misspelt selector would otherwise select too much.
package strictyaml

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/yamltree"
)

// A Node is a value in a file.
type Node struct{ node *yaml.Node }

// A Reader stores a node's value somewhere.
type Reader func(Node) error

// Parse reads a file whose top is a mapping with `version: 1` and the given keys.
func Parse(data []byte, keys map[string]Reader) error {
	top, err := parseDocument(data)
	if err != nil {
		return err
	}
	// The version comes first: a newer file has keys that are not mistakes.
	if err := checkVersion(top); err != nil {
		return err
	}
	keys = maps.Clone(keys)
	keys["version"] = Ignore
	return top.Mapping(keys)
}

// parseDocument returns the top of a file's only document.
func parseDocument(data []byte) (Node, error) {
	text, err := jsonscan.Decode(data)
	if err != nil {
		return Node{}, err
	}
	var top *yaml.Node
	for document, err := range yamltree.Documents(text, yamltree.FileLimits) {
		_, isPastLimit := errors.AsType[yamltree.LimitError](err)
		switch {
		case isPastLimit:
			return Node{}, err
		case top == nil && err != nil:
			problem := strings.TrimPrefix(err.Error(), "yaml: ")
			return Node{}, fmt.Errorf("invalid YAML: %s%s", problem, yamltree.Hint(text))
		case top == nil:
			top = document
		case err != nil || !yamltree.IsNull(document):
			return Node{}, errors.New("the file has a second YAML document, which would be ignored")
		default:
			return Node{top}, nil
		}
	}
	if top == nil {
		return Node{}, errors.New("the file is empty; it must start with `version: 1`")
	}
	return Node{top}, nil
}

func checkVersion(top Node) error {
	hasVersion := false
	err := top.Each(func(key, value Node) error {
		if key.node.Value != "version" {
			return nil
		}
		hasVersion = true
		if value.node.Value != "1" {
			return value.Errorf("this stack-doctor reads version 1, not %q", value.node.Value)
		}
		return nil
	})
	if err == nil && !hasVersion {
		return top.Errorf("`version: 1` is missing")
	}
	return err
}

func resolve(node *yaml.Node) Node { return Node{yamltree.Resolve(node)} }

// Line returns the node's line.
func (n Node) Line() int { return n.node.Line }

// Errorf returns an error that starts with the node's line.
func (n Node) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: "+format, append([]any{n.node.Line}, args...)...)
}

func (n Node) isNull() bool { return yamltree.IsNull(n.node) }

// Each visits the entries of a mapping. An empty value counts as one without any.
func (n Node) Each(visit func(key, value Node) error) error {
	if n.node.Kind != yaml.MappingNode && !n.isNull() {
		return n.Errorf("expected keys with values")
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.node.Content, 2) {
		key := resolve(pair[0])
		if seen[key.node.Value] {
			return key.Errorf("the key %q is repeated", key.node.Value)
		}
		seen[key.node.Value] = true
		if err := visit(key, resolve(pair[1])); err != nil {
			return err
		}
	}
	return nil
}

// Mapping reads a mapping with the given keys, all optional.
func (n Node) Mapping(keys map[string]Reader) error {
	return n.Each(func(key, value Node) error {
		read, known := keys[key.node.Value]
		if !known {
			allowed := strings.Join(slices.Sorted(maps.Keys(keys)), ", ")
			return key.Errorf("unknown key %q; the keys here are %s", key.node.Value, allowed)
		}
		return read(value)
	})
}

// Text returns a scalar as it is written, so that 1.10 stays 1.10.
func (n Node) Text() (string, error) {
	if n.node.Kind != yaml.ScalarNode || n.isNull() {
		return "", n.Errorf("expected a single value")
	}
	return n.node.Value, nil
}

// Ignore accepts any value.
func Ignore(Node) error { return nil }

// List reads each item of a list.
func List(item Reader) Reader {
	return func(n Node) error {
		if n.node.Kind != yaml.SequenceNode && !n.isNull() {
			return n.Errorf("expected a list")
		}
		for _, child := range n.node.Content {
			if err := item(resolve(child)); err != nil {
				return err
			}
		}
		return nil
	}
}

// Text reads a scalar.
func Text(into *string) Reader {
	return func(n Node) (err error) {
		*into, err = n.Text()
		return err
	}
}

// Texts reads a scalar, or a list of at least one.
func Texts(into *[]string) Reader {
	one := func(n Node) error {
		text, err := n.Text()
		*into = append(*into, text)
		return err
	}
	return func(n Node) error {
		if n.node.Kind == yaml.SequenceNode && len(n.node.Content) > 0 {
			return List(one)(n)
		}
		return one(n)
	}
}

// Bool reads true or false.
func Bool(into *bool) Reader {
	return func(n Node) error {
		value, err := strconv.ParseBool(n.node.Value)
		if err != nil || n.node.Tag != "!!bool" {
			return n.Errorf("expected true or false")
		}
		*into = value
		return nil
	}
}
