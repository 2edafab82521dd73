package edit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var setVerb = Verb{
	Name:    "set",
	Summary: "set a property in inputs or outputs",
	Help: pathHelp +
		" A secret stays a secret: the new value is written as a plaintext secret, which import encrypts.",
	Example:   "--name k8s --path inputs.clusterIdentifier --path outputs.clusterIdentifier --value main",
	newAction: func() action { return &set{} },
}

type set struct {
	paths       propertyPaths
	value, json single
}

func (a *set) options() []Option {
	return []Option{
		a.paths.option(),
		a.value.option("value", "the new value, as `TEXT`"),
		a.json.option("json", "the new value, as `JSON`"),
	}
}

func (a *set) validate() error {
	if _, err := a.paths.parse(); err != nil {
		return err
	}
	if a.value.given() == a.json.given() {
		return errors.New("set takes one of --value and --json")
	}
	if a.json.given() {
		if err := jsonscan.Check(a.json.text()); err != nil {
			return fmt.Errorf("--json: %w; for a string, use --value", err)
		}
	}
	return nil
}

func (a *set) apply(x *run) error {
	value := property.Value{Raw: jsonscan.Quote(a.value.text())}
	if a.json.given() {
		value = property.Parse(a.json.text())
	}
	madeSecret := false
	err := x.editProperties(a.paths, func(r *snapshot.Resource, path property.Path) []snapshot.Edit {
		old := r.At(path)
		if property.Equal(old.Reveal(), value) || property.Equal(old, value) {
			return nil
		}
		raw := value.Raw
		if !value.IsSecret() && x.takesSecret(r, path) {
			raw = asSecret(raw)
			madeSecret = true
		}
		if path[len(path)-1].IsIndex && !old.Exists() {
			return []snapshot.Edit{snapshot.Insert(r, path, raw)}
		}
		return []snapshot.Edit{snapshot.Set(r, path, raw)}
	})
	if madeSecret {
		x.caveatf("The new value is marked as a secret. " +
			"In a file it is plain text until `pulumi stack import` encrypts it.")
	}
	return err
}

// takesSecret reports whether a value at the path must be a secret: the old one holds a secret or stands
// for a lost one, or there is none and the property is a secret elsewhere in the entry.
func (x *run) takesSecret(r *snapshot.Resource, path property.Path) bool {
	if old := r.At(path); old.Exists() {
		return old.HoldsSecret() || old.Text() == lostSetting
	}
	return x.mask.IsSecret(r, path)
}

// asSecret wraps valid JSON as a plaintext secret.
func asSecret(raw string) string {
	var compact bytes.Buffer
	_ = json.Compact(&compact, []byte(raw)) // it fails only on invalid JSON
	return property.PlaintextSecret(compact.String())
}
