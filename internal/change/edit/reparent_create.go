package edit

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// addComponent adds the entry of a component, unless the state has it. A component has no cloud object, so its entry
// is all that an update would create. ancestors are the URNs that may be above it, and are added in the same way.
func (x *run) addComponent(urn snapshot.URN, ancestors []string) error {
	if x.State.First(urn) != nil {
		return nil
	}
	if err := checkCanBeComponent(x.State, urn); err != nil {
		return err
	}
	parent, err := parentFor(x.State, urn, ancestors)
	if err != nil {
		return err
	}
	entry := `{"urn":` + jsonscan.Quote(string(urn)) + `,"custom":false,"type":` + jsonscan.Quote(urn.Parts().Type)
	if parent != "" {
		if err := x.addComponent(parent, ancestors); err != nil {
			return err
		}
		entry += `,"parent":` + jsonscan.Quote(string(parent))
	}
	x.notef("This adds the component %s.", words.Plain(string(urn)))
	return x.edit(snapshot.Add(nil, entry+"}"))
}

func checkCanBeComponent(s *snapshot.Snapshot, urn snapshot.URN) error {
	parts, name := urn.Parts(), words.Plain(string(urn))
	switch {
	case parts.Stack != s.Stack || parts.Project != s.Project:
		return fmt.Errorf("%s is not of this state's stack, %s/%s", name, s.Project, s.Stack)
	case parts.Type == "" || parts.Name == "" || parts.Type == snapshot.RootType || snapshot.IsProviderType(parts.Type):
		return fmt.Errorf("%s cannot be a component", name)
	case nature.NewSurvey(s.All).Of(urn) == nature.Custom:
		return fmt.Errorf("%s has the type of a custom resource, which only an update can create", name)
	}
	return nil
}

// parentFor returns the parent of a new component, whose URN shows the types of its ancestors but not their names.
// That is the root, or the one of the ancestors that fits, or else the one resource of the state that does.
func parentFor(s *snapshot.Snapshot, urn snapshot.URN, ancestors []string) (snapshot.URN, error) {
	ancestry := urn.Parts().Ancestry
	if ancestry == "" {
		if root := s.Root(); root != nil {
			return root.URN, nil
		}
		return "", nil
	}
	var fitting []snapshot.URN
	for _, text := range ancestors {
		if snapshot.URN(text).ChildAncestry() == ancestry {
			fitting = append(fitting, snapshot.URN(text))
		}
	}
	if fitting == nil {
		for _, r := range s.Resources {
			if !r.Delete && r.URN.ChildAncestry() == ancestry {
				fitting = append(fitting, r.URN)
			}
		}
	}
	if len(fitting) != 1 {
		return "", fmt.Errorf("%s needs one parent with the types %s, and there are %d. "+
			"Give the URN of its parent with --ancestor", words.Plain(string(urn)), words.Plain(ancestry), len(fitting))
	}
	return fitting[0], nil
}
