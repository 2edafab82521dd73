// Package yamltree parses YAML within limits, and reads its nodes in linear time. All YAML goes through it.
//
// The library only parses. Its decoder compares each key of a mapping with every other, so the Readers here
// take its place.
package yamltree

import (
	"errors"
	"io"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Documents yields the top of each document, or an error and then no more. Following the aliases of what it yields
// always ends, within the limits. An error that is no LimitError is the parser's, and may quote the text.
func Documents(text string, limits Limits) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		if err := limits.checkText(text); err != nil {
			yield(nil, err)
			return
		}
		decoder := yaml.NewDecoder(strings.NewReader(text))
		meter := newMeter(limits) // one for all, as an anchor also holds in later documents
		for {
			var document yaml.Node
			err := decoder.Decode(&document)
			if errors.Is(err, io.EOF) {
				return
			}
			if err == nil {
				_, err = meter.measure(document.Content[0], 0)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(Resolve(document.Content[0]), nil) {
				return
			}
		}
	}
}

// ReadFirst reads the first document, if there is one.
func ReadFirst(text string, limits Limits, read Reader) error {
	for top, err := range Documents(text, limits) {
		if err != nil {
			return err
		}
		return read(top)
	}
	return nil
}

// Resolve follows an alias to its anchor.
func Resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// IsNull reports whether a node is empty, or says null.
func IsNull(node *yaml.Node) bool { return node.Tag == "!!null" }
