package snapshot

import (
	"cmp"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// A reader indexes a state during the one pass that validates it.
type reader struct {
	*jsonscan.Scanner
	text     string
	version  int
	expected expected

	// lastOfType holds the last resource of each type, and like that of the type of the one that is being read.
	lastOfType map[string]*Resource
	like       *Resource
	counts     counts
	// sharers is the number of readers that the limits are split between.
	sharers int

	// Scratch space, reused for each resource.
	members []jsonscan.Member
	links   []Link
	seen    []property.Value // by field
}

func newReader(scanner *jsonscan.Scanner, text string, version int) *reader {
	return &reader{
		Scanner: scanner, text: text, version: version, sharers: 1,
		lastOfType: map[string]*Resource{}, seen: make([]property.Value, len(fields)),
	}
}

// value reads any value.
func (rd *reader) value() property.Value {
	start, end := rd.Value()
	return property.Span(rd.text, start, end)
}

// since returns what has been read from start on.
func (rd *reader) since(start int) property.Value { return property.Span(rd.text, start, rd.Offset()) }

// malformed records a value that Pulumi cannot load.
func (r *Resource) malformed(path property.Path, at property.Value, problem string) {
	r.Faults = append(r.Faults, Fault{Path: path, Offset: at.Offset, Problem: problem})
}

// ambiguous records a key that Pulumi and other JSON tools read differently.
func (r *Resource) ambiguous(path property.Path, offset int, problem string) {
	r.Faults = append(r.Faults, Fault{Ambiguous: true, Path: path, Offset: offset, Problem: problem})
}

// ambiguity returns the fault of a struct's key that Pulumi and other JSON tools read differently, if any.
func ambiguity(key, name string, earlier, value property.Value) []Fault {
	var problem string
	switch {
	case key != name:
		problem = "is read by Pulumi as " + name + ", while other JSON tools go by letter case"
	case earlier.Exists() && earlier.Raw != value.Raw:
		problem = duplicateKeyProblem
	default:
		return nil
	}
	return []Fault{{Ambiguous: true, Path: property.Keys(key), Offset: value.Offset, Problem: problem}}
}

const duplicateKeyProblem = "occurs twice with different values: Pulumi reads the last, other JSON tools the first"

// resource reads one entry. What is wrong with it, short of invalid JSON, goes into its Faults.
func (rd *reader) resource() *Resource {
	r := &Resource{}
	if rd.Peek() == '{' {
		rd.fields(r)
	} else {
		r.Entry = rd.value()
		rd.TakeMarks()
		r.malformed(nil, r.Entry, "is "+r.Entry.Kind()+", where Pulumi needs an object")
	}
	rd.count(countsOf(r))
	return r
}

// fields reads the object of an entry into r.
func (rd *reader) fields(r *Resource) {
	start, next := rd.Offset(), 0
	rd.like = r
	rd.links = rd.links[:0]
	clear(rd.seen)
	rd.Object(func(key string) {
		i := fieldIndex(key, next)
		if i < 0 || fields[i].since > rd.version {
			rd.Value()
			rd.TakeMarks()
			return
		}
		f := &fields[i]
		if rd.seen[i].Exists() { // of a duplicate key, the last counts
			rd.links = slices.DeleteFunc(rd.links, func(link Link) bool { return link.Kind == f.link })
		}
		value := rd.field(r, f)
		r.Faults = append(r.Faults, ambiguity(key, f.name, rd.seen[i], value)...)
		rd.seen[i] = value
		next = i + 1
		rd.limitWithin(r)
	})
	if rd.Err() != nil {
		return
	}
	rd.lastOfType[r.Type] = r
	r.Entry, r.Links = rd.since(start), append([]Link(nil), rd.links...)
	for _, place := range r.Find(jsonscan.DuplicateKey, nil) {
		r.ambiguous(place.Path, place.Value.Offset, duplicateKeyProblem)
	}
}

// field reads the value of a known field, checks its shape, and records it in r.
func (rd *reader) field(r *Resource, f *field) property.Value {
	start := rd.Offset()
	rd.walkField(r, f)
	value, marks := rd.since(start), rd.TakeMarks()
	if rd.Err() != nil {
		return value
	}
	if problem := f.shape.problem(value); problem != "" {
		r.malformed(property.Keys(f.name), value, problem)
		return value
	}
	if f.shape == propertiesShape || f.shape == propertyShape {
		r.Marks = append(r.Marks, marks...)
	}
	rd.store(r, f.name, value)
	if f.shape == textShape && f.link != noLink && !value.IsEmpty() {
		rd.addSingleLink(r, f.link, value)
	}
	return value
}

// walkField moves past a field's value. If that is the container that the field needs, it indexes the items.
func (rd *reader) walkField(r *Resource, f *field) {
	start, first := rd.Offset(), rd.Peek()
	switch {
	case f.shape == propertiesShape && first == '{':
		rd.members = rd.Members(rd.members[:0])
		if f.name == "inputs" {
			r.Inputs = rd.like.Inputs.Like(rd.since(start), rd.members)
		} else {
			r.Outputs = rd.like.Outputs.Like(rd.since(start), rd.members)
		}
	case f.shape == textListMapShape && first == '{':
		rd.textListMap(r, f)
	case (f.shape == textListShape || f.shape == pathListShape) && first == '[':
		rd.textList(r, f, "")
	default:
		rd.Value()
	}
}

// addSingleLink records the link of a field that holds one URN. The field is already stored in r.
func (rd *reader) addSingleLink(r *Resource, kind LinkKind, value property.Value) {
	link := Link{Kind: kind, Offset: int32(value.Offset)}
	switch kind {
	case ParentLink:
		link.URN = r.Parent
	case ProviderLink:
		provider, _, ok := SplitReference(r.Provider)
		if !ok {
			r.malformed(link.Path(), value, "is not a provider's URN followed by :: and its ID")
			return
		}
		link.URN = provider
	default:
		link.URN = URN(value.Text())
	}
	rd.links = append(rd.links, link)
}

// textListMap reads an object of lists, such as propertyDependencies.
func (rd *reader) textListMap(r *Resource, f *field) {
	rd.members = rd.members[:0]
	rd.Object(func(key string) {
		start := rd.Offset()
		if rd.Peek() == '[' {
			rd.textList(r, f, key)
		} else {
			value := rd.value()
			if value.IsSet() {
				r.malformed(property.Keys(f.name, key), value, textListShape.problem(value))
			}
		}
		rd.members = append(rd.members, jsonscan.Member{Key: key, Start: int32(start), End: int32(rd.Offset())})
		rd.Limit(len(rd.members), jsonscan.MaxItems, "keys in one object")
		rd.limitWithin(r)
	})
	// Only the marks that sorting makes, for duplicate keys, are of interest.
	rd.TakeMarks()
	rd.SortMembers(rd.members)
	for _, mark := range rd.TakeMarks() {
		r.ambiguous(property.Keys(f.name), int(mark.Start), "has a key that "+duplicateKeyProblem)
	}
}

// textList reads a list of strings, and records its links. key is the list's, if it is in an object of lists.
func (rd *reader) textList(r *Resource, f *field, key string) {
	rd.Array(func(i int) {
		element := rd.value()
		if rd.limitWithin(r); rd.Err() != nil {
			return
		}
		problem := textShape.problem(element)
		if problem == "" && f.shape == pathListShape {
			if _, err := property.ParsePath(element.Text()); err != nil {
				problem = "is not a property path"
			}
		}
		switch {
		case problem != "" && f.shape == textListMapShape:
			r.malformed(property.Keys(f.name, key).Index(i), element, problem)
		case problem != "":
			r.malformed(property.Keys(f.name).Index(i), element, problem)
		case f.link != noLink && !element.IsEmpty():
			urn := URN(element.Text())
			link := Link{Kind: f.link, URN: urn, Key: key, Position: int32(i), Offset: int32(element.Offset)}
			if len(rd.links) == cap(rd.links) {
				// Append alone grows by a quarter, and would copy a gigabyte on the way to the limit on links.
				rd.links = slices.Grow(rd.links, len(rd.links))
			}
			rd.links = append(rd.links, link)
		}
	})
}

// store keeps the value of a field that Resource has a member for.
func (rd *reader) store(r *Resource, name string, value property.Value) {
	switch name {
	case "urn":
		r.URN = URN(value.Text())
		r.Parts = r.URN.Parts()
	case "type":
		r.Type = value.Text()
		rd.like = cmp.Or(rd.lastOfType[r.Type], r)
		r.Type = rd.like.Type // the same text, in a place that checks will find in the processor's cache
		r.pkg = PackageOf(r.Type)
	case "id":
		r.ID = value.Text()
	case "parent":
		r.Parent = URN(value.Text())
	case "provider":
		if r.Provider = value.Text(); r.Provider == rd.like.Provider {
			r.Provider = rd.like.Provider
		}
	case "extensionRef":
		r.Extension = value.Text()
	case "replacementTrigger":
		r.Trigger = value
	case "initErrors":
		r.InitErrors = value
	case "additionalSecretOutputs":
		r.SecretOutputs = value
	default:
		r.setFlag(name, value.IsTrue())
	}
}

func (r *Resource) setFlag(name string, on bool) {
	switch name {
	case "custom":
		r.Custom = on
	case "delete":
		r.Delete = on
	case "external":
		r.External = on
	case "protect":
		r.Protect = on
	case "taint":
		r.Taint = on
	case "pendingReplacement":
		r.PendingReplacement = on
	case "retainOnDelete":
		r.RetainOnDelete = on
	}
}

// ParseResource indexes one entry of a preview. raw must be valid JSON.
func ParseResource(raw string) *Resource {
	r := newReader(jsonscan.NewScanner(raw, 0), raw, LatestVersion).resource()
	r.Previewed = true
	return r
}
