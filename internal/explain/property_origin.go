package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// An input can change although nobody has edited its value in the program. The advice has to fit where it comes from.

// An origin is where the change of an input comes from.
type origin struct {
	// remark is a sentence without its full stop, in which %s stands for the inputs. It is empty for a plain edit.
	remark string
	// detail is particular to the resource, and follows the remark.
	detail string
	advice string
}

var (
	editedValue = origin{
		advice: "If you did not mean to change the property, give it its old value in the program, " +
			"or list it in ignoreChanges.",
	}
	listedInOption = origin{
		remark: "The resource's option replaceOnChanges asks for that when %s changes",
		advice: editedValue.advice + " If it can change in place, take it out of replaceOnChanges.",
	}
	fromOtherStack = origin{
		remark: "The value of %s comes from the stack reference",
		advice: "Look at what changed in the outputs of the other stack. To keep the object, give that output its " +
			"old value and update the other stack, or list the property in ignoreChanges here.",
	}
	recordedByImport = origin{
		remark: "The old value of %s is not from the program: an import recorded it from the object",
		advice: "To keep the object as it is, set the property in the program to the old value shown, " +
			"or list it in ignoreChanges.",
	}
	changedCase = origin{
		remark: "In %s, only the letter case differs. A cloud may change the case, and a refresh then records that",
		advice: "Spell the value in the program exactly as the old one, or list the property in ignoreChanges.",
	}
	changedSecrecy = origin{
		remark: "Only one of the two values of %s is a secret. " +
			"The preview hides it, so it may be that only the secrecy changed",
		advice: "Compare the two values yourself. To keep the object, give the property its old value, " +
			"as a secret only if it was one, or list it in ignoreChanges.",
	}
)

const stackReferenceType = "pulumi:pulumi:StackReference"

// explainOrigins adds to a cause where the changes of some inputs come from, and gives it the advice for each origin.
func (t *tracer) explainOrigins(cause *Cause, step *preview.Step, paths []property.Path) {
	var origins []origin
	var records []record
	inputs := map[origin][]property.Path{}
	before, after := inputLookup(step.Old), inputLookup(step.New)
	for _, path := range paths[:min(len(paths), mostProperties)] {
		change := property.Difference{Path: path, Old: before(path), New: after(path)}
		o, needed, isOfProvider := t.providerOrigin(step, change)
		if !isOfProvider {
			o = t.originOf(step, change)
		}
		records = append(records, needed...)
		if inputs[o] == nil {
			origins = append(origins, o)
		}
		inputs[o] = append(inputs[o], path)
	}
	if slices.Equal(origins, []origin{editedValue}) {
		return
	}
	var advice []string
	for _, o := range origins {
		if o.remark != "" {
			cause.Message += ". " + fmt.Sprintf(o.remark, t.pathWords(inputs[o])) + o.detail
		}
		if !slices.Contains(advice, o.advice) {
			advice = append(advice, o.advice)
		}
	}
	cause.Commands = t.recordCommands(step, records)
	cause.Advice = strings.Join(advice, " ") + fillInAdvice(cause.Commands)
}

func (t *tracer) originOf(step *preview.Step, change property.Difference) origin {
	key, was, is := change.Path[0].Key, change.Old, change.New
	if !was.IsSet() || property.Equal(was, is) {
		was = step.Old.Outputs.At(change.Path)
	}
	reference := t.stackReferenceOf(step, key)
	switch {
	case change.Old.IsSet() && is.IsSet() && isMasked(change.Old) != isMasked(is) && !is.IsUnknown():
		return changedSecrecy
	case reference != "":
		o := fromOtherStack
		o.detail = " " + t.referenceWords(reference)
		return o
	case was.Text() != is.Text() && strings.EqualFold(was.Text(), is.Text()):
		return changedCase
	case t.wasImported(step, key):
		return recordedByImport
	case replacesOnChange(step.New, change.Path):
		return listedInOption
	}
	return editedValue
}

// stackReferenceOf returns the stack reference that an input came from before and still does, or "".
func (t *tracer) stackReferenceOf(step *preview.Step, key string) snapshot.URN {
	for _, link := range t.linksOf(step) {
		isOfInput := link.Kind == snapshot.PropertyLink && link.Key == key
		isReference := isOfInput && link.URN.Parts().Type == stackReferenceType
		isSame := func(old snapshot.Link) bool { return old.Kind == link.Kind && old.Key == key && old.URN == link.URN }
		if isReference && slices.ContainsFunc(t.stored(step).Links, isSame) {
			return link.URN
		}
	}
	return ""
}

// referenceWords names a stack reference, and the stack that it reads if that is known and has another name.
func (t *tracer) referenceWords(urn snapshot.URN) string {
	r := t.Reads[urn]
	if r == nil && t.state != nil {
		r = t.state.Live(urn)
	}
	if r == nil || r.ID == "" || r.ID == urn.Name() {
		return urn.Name()
	}
	return urn.Name() + ", which reads " + t.mask.ID(r)
}

// wasImported reports whether the old value of an input is one that an import read from the object.
// The engine lists each input that a program sets in propertyDependencies. `pulumi import` leaves no mark of its own,
// but it writes no such list, and an empty list of defaults.
func (t *tracer) wasImported(step *preview.Step, key string) bool {
	old := t.stored(step)
	if old == step.Old && t.Form != preview.Digest { // the other forms leave out what tells
		return false
	}
	setByProgram, defaults := old.Entry.Get("propertyDependencies"), old.Inputs.Get(snapshot.Defaults)
	if !old.Inputs.Get(key).IsSet() || setByProgram.Get(key).Exists() || slices.Contains(defaults.Texts(), key) {
		return false
	}
	return old.Entry.Get("importID").Text() != "" || setByProgram.IsEmpty() && defaults.IsArray() && defaults.IsEmpty()
}

// replacesOnChange reports whether a resource's option replaceOnChanges covers an input.
func replacesOnChange(r *snapshot.Resource, path property.Path) bool {
	return slices.ContainsFunc(r.Entry.Get("replaceOnChanges").Texts(), func(text string) bool {
		listed, err := property.ParsePath(text)
		return text == "*" || err == nil && path.HasPrefix(listed)
	})
}
