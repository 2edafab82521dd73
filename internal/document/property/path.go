package property

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// A Step is an object's key or an array's index.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// A Path leads to a value. It stays a list of steps because keys hold dots, quotes and anything else.
type Path []Step

// Keys returns the path through the given object keys.
func Keys(keys ...string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i].Key = key
	}
	return path
}

// Key returns a new path to a member of the object at p.
func (p Path) Key(key string) Path { return append(slices.Clip(p), Step{Key: key}) }

// Index returns a new path to an element of the array at p.
func (p Path) Index(i int) Path { return append(slices.Clip(p), Step{Index: i, IsIndex: true}) }

// Join returns a new path that follows rest from p.
func (p Path) Join(rest Path) Path { return slices.Concat(p, rest) }

// HasPrefix reports whether p is prefix or lies below it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// String returns the path in Pulumi's property path syntax.
func (p Path) String() string {
	var out strings.Builder
	for _, step := range p {
		step.writeTo(&out)
	}
	return out.String()
}

// Prefixes yields the String of the path's first step, of its first two, and so on.
func (p Path) Prefixes() iter.Seq[string] {
	return func(yield func(string) bool) {
		var out strings.Builder
		for _, step := range p {
			if step.writeTo(&out); !yield(out.String()) {
				return
			}
		}
	}
}

func (step Step) writeTo(path *strings.Builder) {
	switch {
	case step.IsIndex:
		path.WriteString("[" + strconv.Itoa(step.Index) + "]")
	case !isIdentifier(step.Key):
		path.WriteString(`["` + strings.ReplaceAll(step.Key, `"`, `\"`) + `"]`)
	case path.Len() > 0:
		path.WriteString("." + step.Key)
	default:
		path.WriteString(step.Key)
	}
}

func isIdentifier(key string) bool {
	for i, c := range key {
		isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		isLaterDigit := i > 0 && '0' <= c && c <= '9'
		if !isLetter && !isLaterDigit && c != '_' {
			return false
		}
	}
	return key != ""
}

// ParsePath reads Pulumi's property path syntax.
func ParsePath(text string) (Path, error) {
	elements, err := resource.ParsePropertyPath(text)
	if err != nil {
		return nil, fmt.Errorf("not a property path: %w", err)
	}
	var path Path
	for _, element := range elements {
		switch element := element.(type) {
		case string:
			path = append(path, Step{Key: element})
		case int:
			if element < 0 {
				return nil, errors.New("not a property path: an index is negative")
			}
			path = append(path, Step{Index: element, IsIndex: true})
		}
	}
	return path, nil
}
