package doctor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

const (
	pendingCreateAdvice = "First look in the cloud for the object of each create, and check that this update made " +
		"it. Import each one that exists, to adopt it. Skip the import of one that does not exist. If an import " +
		"does not find an object that exists, look up the ID that its type is imported by. Only when all are " +
		"settled, clear the records, and answer \"clear\" if Pulumi asks. " +
		"Never clear first: the next update would make a second object."
	pendingOtherAdvice = "Run `pulumi refresh`, which reads what became of the object and drops the record."
)

var pendingOperation = Check{
	ID: checkid.PendingOperation, Severity: Warning,
	Summary: "an update was interrupted in the middle of an operation",
	Meaning: "Pulumi does not know whether the operation finished. " +
		"A pending create may be a real object that nothing else tracks.",
	Effect: "The next update warns and goes on, and may create the object a second time. " +
		"`pulumi stack import` discards the record.",
	Advice: "For a create, look for the object in the cloud, and adopt it with `pulumi import` if it exists. " +
		"Then, after all the imports, run `pulumi refresh --clear-pending-creates`. " +
		"For any other operation, run `pulumi refresh`. A scan prints the complete commands.",
	run: reportPendingOperations,
}

func isCreate(op *snapshot.Resource) bool { return op.Operation == "creating" }
func isRead(op *snapshot.Resource) bool   { return op.Operation == "reading" }

// reportPendingOperations gives all that matter one advice, so that a report lists their commands together. The
// refresh clears every record at once, so it comes after the last import.
func reportPendingOperations(p *pass) {
	advice, refresh := pendingOtherAdvice, suggest.Pulumi("refresh")
	if slices.ContainsFunc(p.Pending, isCreate) {
		advice, refresh = pendingCreateAdvice, refresh.With("--clear-pending-creates")
	}
	last := -1
	for i, op := range p.Pending {
		if !isRead(op) {
			last = i
		}
	}
	adopted := map[snapshot.URN]bool{}
	for i, op := range p.Pending {
		f := Finding{Message: "an operation of the type " + op.Operation + " is pending", Advice: advice}
		var commands []suggest.Command
		switch {
		case isCreate(op):
			f.Message, commands = p.settleCreate(op, adopted)
		case isRead(op):
			f.Severity, f.Advice = Note, "Nothing: a read changes no object."
		case op.ID != "":
			f.Message += ", on " + p.quotedID(op)
		}
		if i == last {
			commands = append(commands, refresh)
		}
		// An import records other inputs than the program's, which may force a replacement.
		if i == last && len(adopted) > 0 {
			commands = append(commands, suggest.Doctor("explain"))
		}
		f.steps = suggest.NewSteps(commands...)
		p.report(at(op), f)
	}
}

// settleCreate describes a pending create, and returns the import that adopts its object, if one can.
func (p *pass) settleCreate(op *snapshot.Resource, adopted map[snapshot.URN]bool) (string, []suggest.Command) {
	if !op.IsManaged() {
		return "a create is pending, but this resource has no object in the cloud, so there is nothing to import", nil
	}
	message := "a create is pending; the state does not show what the object would be named"
	name := likelyName(op)
	if name != nil {
		message = "a create is pending; if it finished, the object is probably named " +
			p.mask.Value(name, op.At(name), op)
	}
	const deleteIt = "check that it holds nothing that you need, and delete it in the cloud"
	switch entry := p.Live(op.URN); {
	case entry != nil && entry.PendingReplacement:
		return message + ". An import cannot adopt it, as the entry of the deleted object has its URN. " +
			"If it exists, " + deleteIt + "; the next update creates it again", nil
	case entry != nil && name != nil && hasName(entry, op.At(name).Text()):
		return message + ", and the state has this object already, so there is nothing to import", nil
	case entry != nil:
		return message + ". An import cannot adopt it, as the entry of " + p.quotedID(entry) +
			" has its URN. Keep that object. If there is a second one, " + deleteIt, nil
	case adopted[op.URN]:
		return message + ". Another pending create has its URN, and only one object can be imported under it. " +
			"If both exist, take this one, " + deleteIt, nil
	}
	adopted[op.URN] = true
	if op.Inputs.HoldsSecret() {
		message += ". It has secret inputs, and an import may store them in plain text"
	}
	return message, []suggest.Command{importCommand(op, p.likelyImportID(op))}
}

func hasName(r *snapshot.Resource, name string) bool {
	return name != "" && slices.Contains(namesOf(r), name)
}

func likelyName(r *snapshot.Resource) property.Path {
	var paths []property.Path
	fields, _ := catalog.Lookup(r.Type)
	for _, field := range fields {
		paths = append(paths, property.Keys("inputs", field.Input))
	}
	paths = append(paths,
		property.Keys("inputs", "name"), property.Keys("inputs", "metadata", "name"), property.Keys("inputs", "bucket"))
	for _, path := range paths {
		if name := r.At(path); name.Text() != "" && !name.IsUnknown() || name.IsSecret() {
			return path
		}
	}
	return nil
}

// idPlaceholder stands for an ID that the user has to look up.
const idPlaceholder = "ITS-ID"

// importCommand adopts an object under the URN, parent, provider and protection of an entry.
func importCommand(r *snapshot.Resource, id string) suggest.Command {
	command := suggest.Pulumi("import", r.Type, r.Parts.Name, cmp.Or(id, idPlaceholder))
	if r.Parent != "" && !r.Parent.IsRoot() {
		command = command.With("--parent", "parent="+string(r.Parent))
	}
	// Without this an import makes a default provider of its own, whose version is not the program's.
	if provider, _, ok := snapshot.SplitReference(r.Provider); ok {
		command = command.With("--provider", "provider="+string(provider))
	}
	if !r.Protect {
		command = command.With("--protect=false")
	}
	return command.With("--generate-code=false")
}

// pathIDs are the packages whose IDs are never just a name.
var pathIDs = []string{"azure", "azure-native", "azuread"}

// likelyImportID returns the ID that an entry's inputs suggest, or "" if they suggest none that may be shown.
func (p *pass) likelyImportID(r *snapshot.Resource) string {
	path := likelyName(r)
	if path == nil || slices.Contains(pathIDs, r.Package()) || p.hasOtherIDs()[r.Type] {
		return ""
	}
	id := p.showable(r, path)
	namespace := path[:len(path)-1].Join(property.Keys("namespace"))
	if id != "" && r.Package() == "kubernetes" && r.At(namespace).IsSet() {
		if p.showable(r, namespace) == "" {
			return ""
		}
		id = p.showable(r, namespace) + "/" + id
	}
	return id
}

// showable returns the text at a path if it is known, is no secret, and cannot be taken for a flag.
func (p *pass) showable(r *snapshot.Resource, path property.Path) string {
	value := r.At(path)
	if value.IsUnknown() || p.mask.IsSecret(r, path) || p.mask.Text(value.Text()) != value.Text() {
		return ""
	}
	if strings.HasPrefix(value.Text(), "-") {
		return ""
	}
	return value.Text()
}

// findTypesWithOtherIDs returns the types of which the state shows that their ID is not their name.
// Kubernetes has a rule of its own, and Google's providers import by a name as well as by a path.
func (e *evidence) findTypesWithOtherIDs() map[string]bool {
	types := map[string]bool{}
	for _, r := range e.Resources {
		if !r.IsManaged() || r.ID == "" || r.Package() == "kubernetes" || r.Package() == "gcp" {
			continue
		}
		if path := likelyName(r); path != nil && r.At(path).IsString() && !strings.EqualFold(r.At(path).Text(), r.ID) {
			types[r.Type] = true
		}
	}
	return types
}
