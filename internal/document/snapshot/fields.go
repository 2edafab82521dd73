package snapshot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// A shape is the JSON that Pulumi accepts for a field. It accepts null for all of them.
type shape uint8

const (
	textShape shape = iota
	flagShape
	timeShape
	textListShape
	pathListShape
	textListMapShape
	timeoutsShape
	framesShape
	propertiesShape
	propertyShape
)

// A field is one member of apitype.ResourceV3.
type field struct {
	name  string
	shape shape
	since int      // the first format that has it; older ones ignore it
	link  LinkKind // the role of the URNs in it, if it holds any
}

// fields is in the order that Pulumi writes. A test holds it to apitype.ResourceV3.
var fields = []field{
	{"urn", textShape, 1, noLink},
	{"custom", flagShape, 1, noLink},
	{"delete", flagShape, 1, noLink},
	{"id", textShape, 1, noLink},
	{"type", textShape, 1, noLink},
	{"inputs", propertiesShape, 1, noLink},
	{"outputs", propertiesShape, 1, noLink},
	{"parent", textShape, 1, ParentLink},
	{"protect", flagShape, 1, noLink},
	{"taint", flagShape, 3, noLink},
	{"external", flagShape, 2, noLink},
	{"dependencies", textListShape, 1, DependencyLink},
	{"initErrors", textListShape, 1, noLink},
	{"provider", textShape, 2, ProviderLink},
	{"propertyDependencies", textListMapShape, 3, PropertyLink},
	{"pendingReplacement", flagShape, 3, noLink},
	{"additionalSecretOutputs", textListShape, 3, noLink},
	{"aliases", textListShape, 3, AliasLink},
	{"customTimeouts", timeoutsShape, 3, noLink},
	{"importID", textShape, 3, noLink},
	{"retainOnDelete", flagShape, 3, noLink},
	{"deletedWith", textShape, 3, DeletedWithLink},
	{"replaceWith", textListShape, 3, ReplaceWithLink},
	{"created", timeShape, 3, noLink},
	{"modified", timeShape, 3, noLink},
	{"sourcePosition", textShape, 3, noLink},
	{"stackTrace", framesShape, 3, noLink},
	{"ignoreChanges", textListShape, 3, noLink},
	{"hideDiff", pathListShape, 3, noLink},
	{"replaceOnChanges", textListShape, 3, noLink},
	{"replacementTrigger", propertyShape, 3, noLink},
	{"refreshBeforeUpdate", flagShape, 3, noLink},
	{"viewOf", textShape, 3, ViewLink},
	{"resourceHooks", textListMapShape, 3, noLink},
	{"extensionRef", textShape, 3, noLink},
	{"snippetID", textShape, 3, noLink},
}

// fieldIndex finds a key as encoding/json does, in any letter case. It returns -1 for an unknown one.
// Fields mostly come in order, so the search starts at from.
func fieldIndex(key string, from int) int {
	for i := from; i < len(fields); i++ {
		if fields[i].name == key {
			return i
		}
	}
	return slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.name, key) })
}

// IsField reports whether Pulumi knows a key of a resource. An import drops any other.
func IsField(key string) bool { return fieldIndex(key, 0) >= 0 }

// fieldOrder sorts keys as Pulumi writes them.
func fieldOrder(a, b string) int { return cmp.Compare(fieldIndex(a, 0), fieldIndex(b, 0)) }

// FieldSince returns the first format that has a resource field.
func FieldSince(name string) int {
	if i := fieldIndex(name, 0); i >= 0 {
		return fields[i].since
	}
	return 1
}

// Bookkeeping reports whether a resource field only records when and where the entry was written.
func Bookkeeping(name string) bool {
	return name == "created" || name == "modified" || name == "sourcePosition" || name == "stackTrace"
}

// problem says what is wrong with a value that is not null, or returns "". It covers the shapes that
// the reader does not walk itself, and the wrong JSON type for those that it does.
func (sh shape) problem(v property.Value) string {
	want := func(ok bool, kind string) string {
		if ok || !v.IsSet() {
			return ""
		}
		return "is " + v.Kind() + ", where Pulumi needs " + kind
	}
	switch sh {
	case textShape:
		return want(v.IsString(), "a string")
	case flagShape:
		return want(v.IsTrue() || v.Raw == "false", "true or false")
	case timeShape:
		if new(time.Time).UnmarshalJSON(jsonscan.Bytes(v.Raw)) != nil {
			return "is not an RFC 3339 time"
		}
	case textListShape, pathListShape:
		return want(v.IsArray(), "an array of strings")
	case textListMapShape, propertiesShape:
		return want(v.IsObject(), "an object")
	case timeoutsShape:
		return want(isTimeouts(v), "an object of numbers")
	case framesShape:
		return want(isStackTrace(v), "an array of source positions")
	case propertyShape: // any value will do
	}
	return ""
}

func isTimeouts(v property.Value) bool {
	return v.IsObject() && membersAre(v, property.Value.IsNumber, "create", "update", "delete", "read")
}

func isStackTrace(v property.Value) bool {
	for _, frame := range v.Elements() {
		isFrame := frame.IsObject() && membersAre(frame, property.Value.IsString, "sourcePosition")
		if frame.IsSet() && !isFrame {
			return false
		}
	}
	return v.IsArray()
}

// membersAre reports whether the members with these keys, in any letter case, are null or pass the test.
func membersAre(object property.Value, test func(property.Value) bool, keys ...string) bool {
	for key, member := range object.Members() {
		named := slices.ContainsFunc(keys, func(k string) bool { return strings.EqualFold(k, key) })
		if named && member.IsSet() && !test(member) {
			return false
		}
	}
	return true
}
