package edit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// ErrNoProperty is returned when no selected resource has what unset should remove.
var ErrNoProperty = errors.New("no selected resource has that property")

const pathHelp = `Paths are Pulumi's, and start with inputs or outputs: inputs.tags["k8s.io/name"], outputs.rules[0].port. ` +
	"An edit to outputs drops " + snapshot.RawStateDelta + ", on which the provider would otherwise panic."

var set = Verb{
	Name: "set", Summary: "set a property in inputs or outputs",
	Help:    pathHelp + " A secret stays a secret: the new value is written as a plaintext secret, which import encrypts.",
	Example: "--name k8s --path inputs.clusterIdentifier --path outputs.clusterIdentifier --value main",
	options: func(op *Operation) []Option {
		return append(pathOption(op),
			Option{Name: "value", Usage: "the new value, as `TEXT`", Texts: &op.text, Single: true},
			Option{Name: "json", Usage: "the new value, as `JSON`", Texts: &op.json, Single: true})
	},
	apply: func(x *run) error { return x.editProperties(x.setProperty) },
}

var unset = Verb{
	Name: "unset", Summary: "remove a property from inputs or outputs", Help: pathHelp,
	Example: "--type pulumi:providers:aws --path inputs.token --path outputs.token",
	options: pathOption,
	apply: func(x *run) error {
		before := x.State
		err := x.editProperties(func(r *snapshot.Resource, path property.Path) []snapshot.Edit {
			if !r.At(path).Exists() {
				return nil
			}
			return []snapshot.Edit{snapshot.Unset(r, path)}
		})
		if err == nil && x.State == before {
			return ErrNoProperty
		}
		return err
	},
}

func pathOption(op *Operation) []Option {
	return []Option{{Name: "path", Usage: "the property's `PATH`; may be repeated", Texts: &op.paths, Required: true}}
}

func parseProperty(text string) (property.Path, error) {
	path, err := property.ParsePath(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%q is %w", text, err)
	case len(path) < 2 || path[0].Key != "inputs" && path[0].Key != "outputs":
		return nil, fmt.Errorf("the path %q must start with inputs or outputs, and name a property there", text)
	case slices.Contains(path, property.Step{Key: "*"}) && !strings.Contains(text, `["*"]`):
		return nil, fmt.Errorf(`the path %q has a wildcard; name each property, and write ["*"] for a key that is a star`, text)
	}
	return path, nil
}

func (op *Operation) validateProperties() error {
	for _, text := range op.paths {
		if _, err := parseProperty(text); err != nil {
			return err
		}
	}
	if op.Verb.Name == "set" && len(op.text)+len(op.json) != 1 {
		return errors.New("set takes one of --value and --json")
	}
	for _, raw := range op.json {
		if err := jsonscan.Check(raw); err != nil {
			return fmt.Errorf("--json: %w; for a string, use --value", err)
		}
	}
	return nil
}

func (x *run) editProperties(change func(*snapshot.Resource, property.Path) []snapshot.Edit) error {
	var edits []snapshot.Edit
	for _, r := range x.selected {
		outputsEdited, deltaEdited := false, false
		for _, text := range x.paths {
			path, err := parseProperty(text)
			if err != nil {
				return err
			}
			for end := 2; end < len(path); end++ {
				if r.At(path[:end]).IsSecret() {
					return fmt.Errorf("%s of %s is a secret, which can only be replaced or removed whole", path[:end], r.URN)
				}
			}
			if made := change(r, path); made != nil {
				edits = append(edits, made...)
				outputsEdited = outputsEdited || path[0].Key == "outputs"
				deltaEdited = deltaEdited || path.HasPrefix(property.Keys("outputs", snapshot.RawStateDelta))
			}
		}
		if outputsEdited && !deltaEdited {
			edits = append(edits, snapshot.DropRawStateDelta(r)...)
		}
	}
	return x.edit(edits...)
}

func (x *run) setProperty(r *snapshot.Resource, path property.Path) []snapshot.Edit {
	var value property.Value
	if len(x.json) > 0 {
		value = property.Parse(x.json[0])
	} else {
		value = property.Value{Raw: jsonscan.Quote(x.text[0])}
	}
	old := r.At(path)
	if property.Equal(old.Reveal(), value) || property.Equal(old, value) {
		return nil
	}
	if !value.IsSecret() && (old.HoldsSecret() || !old.Exists() && x.mask.IsSecret(r, path)) {
		var compact bytes.Buffer
		_ = json.Compact(&compact, []byte(value.Raw)) // it was validated
		value = property.Value{Raw: property.PlaintextSecret(compact.String())}
		if note := "The new value is a secret. It is in plain text in the result until `pulumi stack import` encrypts it."; !slices.Contains(x.Notes, note) {
			x.Notes = append(x.Notes, note)
		}
	}
	if last := path[len(path)-1]; last.IsIndex && !old.Exists() {
		return []snapshot.Edit{snapshot.Insert(r, path, value.Raw)}
	}
	return []snapshot.Edit{snapshot.Set(r, path, value.Raw)}
}
