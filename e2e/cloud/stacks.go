package cloud

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// pageSize is small, so that a few stacks take several pages.
const pageSize = 2

type stack struct {
	apitype.Stack
	// versions are its states, oldest first. They are kept as they came, with any field that the CLI does not know.
	versions []apitype.UntypedDeployment
	history  []apitype.UpdateInfo // of each version but the first, which is empty
	imports  int
	key      string // is its first name
}

// Put gives a stack, named in full, a new state behind the CLI's back. It makes the stack if there is none.
func (s *Service) Put(name string, state apitype.UntypedDeployment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stacks[name] == nil {
		s.create(name)
	}
	s.stacks[name].record(state, apitype.UpdateInfo{Kind: apitype.StackImportUpdate})
}

// Imports counts the imports that the service has accepted for a stack, named in full.
func (s *Service) Imports(name string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stacks[name].imports
}

func (s *Service) create(name string) {
	parts := strings.Split(name, "/")
	s.stacks[name] = &stack{
		Stack:    apitype.Stack{OrgName: parts[0], ProjectName: parts[1], StackName: tokens.QName(parts[2])},
		versions: []apitype.UntypedDeployment{{Version: 3, Deployment: []byte("{}")}},
		key:      name,
	}
}

// routeStack adds a call below one stack.
func routeStack[In, Out any](s *Service, method, below string, answer func(*stack, *http.Request, In) (Out, error)) {
	pattern := method + " /api/stacks/{organization}/{project}/{stack}" + below
	route(s, pattern, func(r *http.Request, in In) (out Out, err error) {
		st := s.stacks[path.Join(r.PathValue("organization"), r.PathValue("project"), r.PathValue("stack"))]
		if st == nil {
			return out, failure(http.StatusNotFound, "No such stack.")
		}
		return answer(st, r, in)
	})
}

func (s *Service) routeStacks() {
	route(s, "GET /api/user/stacks", s.list)
	route(s, "POST /api/stacks/{organization}/{project}",
		func(r *http.Request, in apitype.CreateStackRequest) (nothing, error) {
			s.create(path.Join(r.PathValue("organization"), r.PathValue("project"), in.StackName))
			return nothing{}, nil
		})
	routeStack(s, "GET", "", func(st *stack, _ *http.Request, _ nothing) (apitype.Stack, error) {
		return st.Stack, nil
	})
	routeStack(s, "GET", "/updates", s.listUpdates)
	routeStack(s, "GET", "/export", export)
	routeStack(s, "GET", "/export/{version}", export)
}

func export(st *stack, r *http.Request, _ nothing) (apitype.UntypedDeployment, error) {
	if r.PathValue("version") == "" {
		return st.versions[len(st.versions)-1], nil
	}
	version, err := strconv.Atoi(r.PathValue("version"))
	if err != nil || version < 1 || version >= len(st.versions) {
		return apitype.UntypedDeployment{}, failure(http.StatusNotFound, "No such version.")
	}
	return st.versions[version], nil
}

func (s *Service) list(r *http.Request, _ nothing) (page apitype.ListStacksResponse, err error) {
	query := r.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(s.stacks)) {
		st := s.stacks[name]
		if name < query.Get("continuationToken") || query.Has("project") && query.Get("project") != st.ProjectName {
			continue
		}
		if len(page.Stacks) == pageSize {
			page.ContinuationToken = &name
			break
		}
		page.Stacks = append(page.Stacks, apitype.StackSummary{
			OrgName: st.OrgName, ProjectName: st.ProjectName, StackName: string(st.StackName),
		})
	}
	return page, nil
}

// Rename gives a stack another full name. It keeps its key, and its state still has the old name.
func (s *Service) Rename(from, to string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.create(to)
	s.stacks[to].versions, s.stacks[to].key = s.stacks[from].versions, s.stacks[from].key
	delete(s.stacks, from)
}
