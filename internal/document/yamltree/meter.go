package yamltree

import "go.yaml.in/yaml/v3"

// A size is that of a node with its aliases written out.
type size struct{ values, bytes, levels int }

// A meter measures documents in the order of their text, and each node once.
type meter struct {
	limits Limits
	// anchors holds those that have ended. An alias comes after the start of its anchor, so any other encloses it.
	anchors map[*yaml.Node]size
	// aliased is what the aliases so far stand for.
	aliased size
}

func newMeter(limits Limits) *meter { return &meter{limits: limits, anchors: map[*yaml.Node]size{}} }

// measure returns the size of a node that has depth levels above it. It stops at the first limit that is passed.
func (m *meter) measure(node *yaml.Node, depth int) (size, error) {
	total := size{values: 1, bytes: len(node.Value)}
	if node.Kind == yaml.AliasNode {
		var err error
		if total, err = m.measureAlias(node); err != nil {
			return size{}, err
		}
	}
	if depth+total.levels > maxDepth {
		return size{}, limitErrorf("line %d: the YAML nests deeper than the limit of %d levels", node.Line, maxDepth)
	}
	for _, child := range node.Content {
		part, err := m.measure(child, depth+1)
		if err != nil {
			return size{}, err
		}
		total = size{total.values + part.values, total.bytes + part.bytes, max(total.levels, part.levels+1)}
	}
	if node.Anchor != "" {
		m.anchors[node] = total
	}
	return total, nil
}

func (m *meter) measureAlias(alias *yaml.Node) (size, error) {
	const tooMuch = "line %d: the YAML's aliases stand for more than the limit of %d %s"
	anchor, hasEnded := m.anchors[alias.Alias]
	m.aliased.values += anchor.values
	m.aliased.bytes += anchor.bytes
	switch {
	case !hasEnded:
		return size{}, limitErrorf("line %d: a YAML alias is inside its own anchor, so it never ends", alias.Line)
	case m.aliased.values > m.limits.AliasedValues:
		return size{}, limitErrorf(tooMuch, alias.Line, m.limits.AliasedValues, "values")
	case m.aliased.bytes > m.limits.AliasedMiB<<20:
		return size{}, limitErrorf(tooMuch, alias.Line, m.limits.AliasedMiB, "MiB")
	}
	return anchor, nil
}
