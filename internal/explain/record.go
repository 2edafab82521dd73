package explain

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A record is a value that an entry must have for its provider to see no change. The value is always one that the
// preview shows. An absent one removes the property, and an unknown one is for the user to fill in.
type record struct {
	path  property.Path // in the entry
	value property.Value
}

// anyValue stands in a command for a value that the preview does not show, or that must not be printed.
const anyValue = "VALUE"

// recordCommands returns the edits that make some records in a step's entry: one for each value.
func (t *tracer) recordCommands(step *preview.Step, records []record) []suggest.Command {
	type edit struct{ verb, flag, value, only string }
	var edits []edit
	paths, seen := map[edit][]string{}, map[string]bool{}
	for _, r := range records {
		path := t.mask.Path(r.path)
		if seen[path] || path != r.path.String() {
			continue
		}
		seen[path] = true
		e := edit{verb: "set", flag: "--json", value: r.value.Raw}
		switch {
		case !r.value.IsSet():
			e = edit{verb: "unset"}
		case !t.isPrintable(step, r):
			e.value, e.only = anyValue, r.path[1:].String()
		case r.value.IsString():
			e.flag, e.value = "--value", r.value.Text()
		default:
			e.value = t.mask.Value(r.path, r.value) // on one line
		}
		if paths[e] == nil {
			edits = append(edits, e)
		}
		paths[e] = append(paths[e], "--path", path)
	}
	var commands []suggest.Command
	for _, e := range edits {
		command := suggest.Doctor("edit", e.verb, "--urn", string(t.stored(step).URN)).With(paths[e]...)
		if e.flag != "" {
			command = command.With(e.flag, e.value)
		}
		commands = append(commands, command.With("--write"))
	}
	return commands
}

// isPrintable reports whether a record's value is known, and is shown whole with nothing masked.
func (t *tracer) isPrintable(step *preview.Step, r record) bool {
	shown := property.Parse(t.mask.Value(r.path, r.value, step.Old, step.New, t.stored(step)))
	return isPlain(r.value) && !strings.Contains(r.value.Raw, snapshot.Defaults) && property.Equal(shown, r.value)
}

// isPlain reports whether a preview shows all of a value.
func isPlain(v property.Value) bool {
	return !v.HoldsUnknown() && !v.HoldsSecret() && !strings.Contains(v.Raw, `"`+property.Masked+`"`)
}

// fillInAdvice is the sentence for commands that have a placeholder, or "".
func fillInAdvice(commands []suggest.Command) string {
	for _, command := range commands {
		if command.Args[len(command.Args)-2] == anyValue {
			return " In place of " + anyValue + ", put the value that the object really has, as JSON."
		}
	}
	return ""
}

func inputsPath(path property.Path) property.Path  { return property.Keys("inputs").Join(path) }
func outputsPath(path property.Path) property.Path { return property.Keys("outputs").Join(path) }
