package edit

import (
	"errors"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// ErrNoProperty is returned when no selected resource has what unset should remove.
var ErrNoProperty = errors.New("no selected resource has that property")

var unsetVerb = Verb{
	Name:      "unset",
	Summary:   "remove a property from inputs or outputs",
	Help:      pathHelp,
	Example:   "--type pulumi:providers:aws --path inputs.token --path outputs.token",
	newAction: func() action { return &unset{} },
}

type unset struct {
	paths propertyPaths
}

func (a *unset) options() []Option {
	return []Option{a.paths.option()}
}

func (a *unset) validate() error {
	_, err := a.paths.parse()
	return err
}

func (a *unset) apply(x *run) error {
	before := x.State
	err := x.editProperties(a.paths, func(r *snapshot.Resource, path property.Path) []snapshot.Edit {
		if !r.At(path).Exists() {
			return nil
		}
		return []snapshot.Edit{snapshot.Unset(r, path)}
	})
	if err == nil && x.State == before {
		return ErrNoProperty
	}
	return err
}
