package fleet

import (
	"errors"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// ErrOtherProject is what reading a source gives if that turns out not to be of the project that was asked for.
var ErrOtherProject = errors.New("the state is of another project")

// OfProject leaves out the sources whose name or place shows another project. Those that show none have to be read
// first, and then give ErrOtherProject.
func OfProject(sources []Source, project string) []Source {
	if project == "" {
		return sources
	}
	isOther := func(source Source) bool { return snapshot.NamesDiffer(source.place().Project, project) }
	sources = slices.DeleteFunc(sources, isOther)
	for i := range sources {
		if sources[i].place().Project == "" {
			sources[i].onlyProject = project
		}
	}
	return sources
}

func (source Source) checkProject(s *snapshot.Snapshot) error {
	if source.onlyProject != "" && (s.Project == "" || snapshot.NamesDiffer(s.Project, source.onlyProject)) {
		return ErrOtherProject
	}
	return nil
}
