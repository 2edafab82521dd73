package edit

import (
	"errors"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

var providerVerb = Verb{
	Name:    "provider",
	Summary: "point resources at another provider",
	Help: "The provider must reach the same objects: with the wrong one, a refresh drops them from the state. " +
		"Components in the selection are skipped.",
	Example:   "--provider default_5_0_0 --to us-east-1",
	newAction: func() action { return &provider{} },
}

type provider struct {
	to single
}

func (a *provider) options() []Option {
	return []Option{required(a.to.option("to", "the `PROVIDER`: its name, URN, or URN::ID"))}
}

func (a *provider) apply(x *run) error {
	managed := filter(x.selected, func(r *snapshot.Resource) bool { return r.Custom && !r.IsProvider() })
	if len(managed) == 0 {
		return errors.New("the selection has only components and providers, which have no provider")
	}
	if x.State.Version < snapshot.FieldSince("provider") {
		return fmt.Errorf("this state has format %d, which has no providers", x.State.Version)
	}
	pkg := managed[0].Package()
	isProviderOfPackage := func(r *snapshot.Resource) bool { return r.IsProvider() && r.Package() == pkg }
	target, err := resolveTarget(x.State, a.to.text(), isProviderOfPackage)
	if err != nil {
		return fmt.Errorf("--to must be a provider of %s: %w", pkg, err)
	}
	var edits []snapshot.Edit
	var elsewhere []*snapshot.Resource
	for _, r := range managed {
		if r.Package() != pkg {
			return fmt.Errorf("%s is not of the package %s; narrow the selection with --type", r.URN, pkg)
		}
		if r.Provider == target.Reference() {
			continue
		}
		edits = append(edits, snapshot.SetText(r, property.Keys("provider"), target.Reference()), snapshot.Sort())
		if identity.Locate(r).Contradiction(target) != "" {
			elsewhere = append(elsewhere, r)
		}
	}
	if len(elsewhere) > 0 {
		x.notef("Warning: the provider's %s differs from that of %s. A refresh may drop them from the state.",
			identity.Locate(elsewhere[0]).Contradiction(target), someURNs(elsewhere))
	}
	x.caveatf("Give the resources that provider in the program too, or the next update moves them back.")
	return x.edit(edits...)
}
