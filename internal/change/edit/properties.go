package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/rawstate"
)

// pathHelp is for the verbs that take --path.
const pathHelp = "Paths are Pulumi's, and start with inputs or outputs: " +
	`inputs.tags["k8s.io/name"], outputs.rules[0].port. ` +
	"An edit to outputs drops " + snapshot.RawStateDelta + ", on which the provider would otherwise panic."

// propertyPaths is the value of --path.
type propertyPaths []string

func (p *propertyPaths) option() Option {
	return Option{Name: "path", Usage: "the property's `PATH`; may be repeated", Texts: (*[]string)(p), Required: true}
}

func (p *propertyPaths) parse() ([]property.Path, error) {
	var paths []property.Path
	for _, text := range *p {
		path, err := parseProperty(text)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func parseProperty(text string) (property.Path, error) {
	path, err := property.ParsePath(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%q is %w", text, err)
	case len(path) < 2 || !slices.Contains([]string{"inputs", "outputs"}, path[0].Key):
		return nil, fmt.Errorf("the path %q must start with inputs or outputs, and name a property there", text)
	case slices.Contains(path, property.Step{Key: "*"}) && !strings.Contains(text, `["*"]`):
		return nil, fmt.Errorf(`the path %q has a wildcard; name each property, `+
			`and write ["*"] for a key that is a star`, text)
	}
	return path, nil
}

// A propertyChange returns the edits for one property of one entry, or nil if there is nothing to do.
type propertyChange func(*snapshot.Resource, property.Path) []snapshot.Edit

// editProperties applies a change at each path of each selected entry.
func (x *run) editProperties(texts propertyPaths, change propertyChange) error {
	paths, err := texts.parse()
	if err != nil {
		return err
	}
	var edits []snapshot.Edit
	for _, r := range x.selected {
		var edited []property.Path
		for _, path := range paths {
			if err := checkNotInsideSecret(r, path); err != nil {
				return err
			}
			if made := change(r, path); made != nil {
				edits = append(edits, made...)
				edited = append(edited, path)
			}
		}
		if outdatesDelta(edited) {
			edits = append(edits, snapshot.DropRawStateDelta(r)...)
		}
	}
	if err := x.edit(edits...); err != nil {
		return err
	}
	if slices.ContainsFunc(paths, isInDelta) {
		x.noteMisfits()
	}
	return nil
}

// noteMisfits follows an edit of the delta itself, which is the only one that keeps a delta beside changed outputs.
func (x *run) noteMisfits() {
	for _, selected := range x.selected {
		r := x.State.All[selected.Index]
		if misfit := rawstate.FindMisfit(r); misfit != nil {
			x.notef("The provider will fail on %s: %s %s. To avoid that, unset %s.",
				r.URN, x.mask.Path(misfit.Path), misfit.Problem, rawstate.Path)
		}
	}
}

func isInDelta(path property.Path) bool { return path.HasPrefix(rawstate.Path) }

func checkNotInsideSecret(r *snapshot.Resource, path property.Path) error {
	for end := 2; end < len(path); end++ {
		if r.At(path[:end]).IsSecret() {
			return fmt.Errorf("%s of %s is a secret, which can only be replaced or removed whole", path[:end], r.URN)
		}
	}
	return nil
}

// outdatesDelta reports whether edits at these paths leave the raw state delta at odds with the outputs.
// A user who edits the delta too has taken care of it.
func outdatesDelta(edited []property.Path) bool {
	inOutputs := func(path property.Path) bool { return path[0].Key == "outputs" }
	return slices.ContainsFunc(edited, inOutputs) && !slices.ContainsFunc(edited, isInDelta)
}
