package snapshot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// ExportCommand is how a user gets the input that stack-doctor reads.
const ExportCommand = "pulumi stack export --file state.json"

// ErrNotState marks well-formed JSON that is something other than a Pulumi state.
var ErrNotState = errors.New("not a Pulumi state")

// The keys that Pulumi reads in the objects around the resources.
var (
	envelopeKeys   = []string{"version", "features", "deployment", "checkpoint", "stack", "latest"}
	checkpointKeys = []string{"stack", "latest"}
	deploymentKeys = []string{
		"manifest", "secrets_providers", "resources", "pending_operations", "metadata", "snippets", "extensions",
	}
	manifestKeys  = []string{"time", "magic", "version", "plugins"}
	operationKeys = []string{"resource", "type"}
)

// Parse decodes and indexes an export or a checkpoint. It keeps data, which must not change afterwards.
func Parse(data []byte) (*Snapshot, error) {
	text, err := jsonscan.Decode(data)
	if err != nil {
		return nil, err
	}
	s, err := parseText(text, LatestVersion, false, nil)
	if _, isPastLimit := errors.AsType[*jsonscan.LimitError](err); isPastLimit {
		return nil, err
	}
	if err != nil || s.mayBeFlattened() {
		if err := checkFlattened(text); err != nil {
			return nil, err
		}
	}
	if errors.Is(err, jsonscan.ErrNotObject) {
		err = fmt.Errorf("%w: %w", ErrNotState, err)
	}
	if err != nil {
		return nil, adviseExport{err}
	}
	s.compressed, s.encoding = jsonscan.Compressed(data), jsonscan.Encoding(data)
	return s, nil
}

// adviseExport adds to the cause of a failure how to get a state.
type adviseExport struct{ cause error }

func (e adviseExport) Error() string {
	return e.cause.Error() + ". To get a state, run: " + ExportCommand
}
func (e adviseExport) Unwrap() error { return e.cause }

// Cause returns an error of Parse without the advice to export, for a file that an export would have to read.
func Cause(err error) error {
	if advised, ok := errors.AsType[adviseExport](err); ok {
		return advised.cause
	}
	return err
}

// parseText reads the resources as the given format, and again if the state turns out to be of another:
// the version may come last in the text. If pastFormat1 is set, a state without a version is known to be newer.
// known holds entries that have been read as that format before.
func parseText(text string, version int, pastFormat1 bool, known expected) (*Snapshot, error) {
	scanner, err := jsonscan.Open(text)
	if err != nil {
		return nil, err
	}
	p := &parser{reader: newReader(scanner, text, version), snapshot: &Snapshot{text: text}}
	p.expected = known
	s, start := p.snapshot, scanner.Offset()
	envelope := p.object(envelopeKeys, p.envelopeMember)
	s.document = p.since(start)
	if scanner.Err() == nil {
		s.readRedactedMark(envelope)
		if err := recognise(s.document, envelope); err != nil {
			return nil, err
		}
	}
	if err := scanner.Close(start); err != nil {
		return nil, err
	}
	if err := p.interpret(envelope); err != nil {
		return nil, err
	}
	// Format 1 is older than providers, and than projects in a stack's name.
	pastFormat1 = pastFormat1 || s.Project != "" || slices.ContainsFunc(s.Resources, (*Resource).IsProvider)
	s.settleVersion(envelope["version"], pastFormat1)
	if min(s.Version, completeVersion) != min(version, completeVersion) {
		return parseText(text, s.Version, pastFormat1, nil)
	}
	s.All = slices.Concat(s.Resources, s.Pending)
	for i, r := range s.All {
		r.Index, r.Origin = i, i
	}
	s.index()
	return s, nil
}

// A parser reads the objects around the resources, and leaves those to its reader.
type parser struct {
	*reader
	snapshot   *Snapshot
	checkpoint map[string]property.Value
}

// object reads a struct as encoding/json does, and returns the known members that it has.
// read may take over the reading of a member, and reports whether it did.
func (p *parser) object(known []string, read func(name string) bool) map[string]property.Value {
	members := map[string]property.Value{}
	p.Object(func(key string) {
		start := p.Offset()
		i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, key) })
		if i < 0 {
			p.Value()
			p.TakeMarks()
			return
		}
		if !read(known[i]) {
			p.LimitedValue(0, maxSectionItems)
			p.TakeMarks()
		}
		name, value := known[i], p.since(start)
		p.snapshot.Faults = append(p.snapshot.Faults, ambiguity(key, name, members[name], value)...)
		p.Limit(len(p.snapshot.Faults), maxFaults, "malformed values")
		members[name] = value
	})
	return members
}

func (p *parser) envelopeMember(name string) bool {
	if p.Peek() != '{' {
		return false
	}
	switch name {
	case "deployment", "latest":
		p.snapshot.Resources, p.snapshot.Pending = nil, nil
		p.snapshot.sections = p.object(deploymentKeys, p.deploymentMember)
	case "checkpoint":
		p.checkpoint = p.object(checkpointKeys, p.envelopeMember)
	default:
		return false
	}
	return true
}

func (p *parser) deploymentMember(name string) bool {
	s := p.snapshot
	switch {
	case name == "manifest" && p.Peek() == '{':
		p.object(manifestKeys, func(string) bool { return false })
	case p.Peek() != '[':
		return false
	case name == "resources":
		s.Resources = p.resources(smallestBatch)
	case name == "pending_operations" && p.version > 1:
		s.Pending = nil
		p.Array(func(int) { s.Pending = append(s.Pending, p.operation()) })
	default:
		return false
	}
	return true
}

// operation reads a pending operation. It returns its resource, or an empty one with a fault.
func (p *parser) operation() *Resource {
	var r *Resource
	var members map[string]property.Value
	start := p.Offset()
	if p.Peek() == '{' {
		members = p.object(operationKeys, func(name string) bool {
			if name == "resource" {
				r = p.resource()
			}
			return name == "resource"
		})
	} else {
		p.Value()
		p.TakeMarks()
	}
	if r == nil {
		r = &Resource{Entry: property.Value{Offset: start}}
		r.malformed(nil, r.Entry, "is missing from its pending operation")
		p.count(counts{resources: 1})
	}
	r.Operation = "unknown"
	if kind := members["type"]; p.Err() == nil && kind.Text() != "" {
		r.Operation = kind.Text()
	} else if problem := textShape.problem(kind); problem != "" {
		r.malformed(nil, kind, "is in a pending operation whose type "+problem)
	}
	return r
}

// recognise names the files that people hand over by mistake.
func recognise(document property.Value, envelope map[string]property.Value) error {
	isBareCheckpoint := !envelope["version"].Exists() && envelope["stack"].IsString() && envelope["latest"].IsObject()
	if envelope["deployment"].Exists() || envelope["checkpoint"].IsObject() || isBareCheckpoint {
		return nil
	}
	what := `the JSON has no "deployment" or "checkpoint"`
	for key := range document.Members() {
		switch key {
		case "terraform_version", "lineage":
			what = "this is a Terraform state"
		case "steps", "changeSummary", "sequence":
			what = "this is the output of pulumi preview, which stack-doctor explain reads"
		case "resourcePlans":
			what = "this is an update plan"
		case "startTime":
			what = "this is the summary of an update; its state is the .checkpoint.json file beside it"
		}
	}
	return fmt.Errorf("%w: %s", ErrNotState, what)
}

// interpret finds the deployment, the version and the features in the envelope, and checks their types.
func (p *parser) interpret(envelope map[string]property.Value) error {
	s := p.snapshot
	s.Deployment, s.features = envelope["deployment"], envelope["features"]
	version := envelope["version"].Raw
	switch {
	case s.Deployment.Exists() && (p.checkpoint != nil || envelope["latest"].Exists()):
		return errors.New(`the JSON has both the "deployment" of an export and the keys of a checkpoint`)
	case !s.Deployment.Exists():
		if p.checkpoint == nil { // the oldest checkpoints have no envelope, nor has what `sst state export` prints
			p.checkpoint, version = envelope, "1"
		}
		s.Checkpoint, s.Deployment = true, p.checkpoint["latest"]
		s.Project, s.Stack = SplitStackName(p.checkpoint["stack"].Text())
	}
	number, err := strconv.Atoi(version)
	if err != nil || number < 1 {
		return fmt.Errorf(`%w: its "version" is missing, or is not a whole number such as 3`, ErrNotState)
	}
	s.Version = number
	if problem := textListShape.problem(s.features); problem != "" {
		return fmt.Errorf(`line %d: "features" %s`, lineOf(s.text, s.features), problem)
	}
	s.Features = s.features.Texts()
	if problem := propertiesShape.problem(s.Deployment); problem != "" {
		return fmt.Errorf("line %d: the deployment %s", lineOf(s.text, s.Deployment), problem)
	}
	if !s.Deployment.IsSet() {
		s.Deployment, s.sections = property.Value{}, nil
		s.Resources, s.Pending = nil, nil
	}
	return s.checkResourcesKey()
}

// checkResourcesKey refuses a state whose resources Pulumi would not see, since importing it empties the stack.
func (s *Snapshot) checkResourcesKey() error {
	resources := s.sections["resources"]
	if resources.IsSet() && !resources.IsArray() {
		return fmt.Errorf(`line %d: "resources" is %s, not an array`, lineOf(s.text, resources), resources.Kind())
	}
	if len(s.Resources) > 0 {
		return nil
	}
	for _, container := range []property.Value{s.Deployment, s.document} {
		for key, member := range container.Members() {
			if member.At(property.Path{}.Index(0).Key("urn")).Exists() {
				return fmt.Errorf(`line %d: the resources are under %q, where Pulumi does not look, `+
					`so importing this file would empty the stack. Move them to "resources" in the deployment`,
					lineOf(s.text, member), key)
			}
		}
	}
	return nil
}

func lineOf(text string, v property.Value) int { return 1 + strings.Count(text[:v.Offset], "\n") }
