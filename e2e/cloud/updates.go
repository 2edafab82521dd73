package cloud

import (
	"net/http"
	"strconv"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

// leaseToken is what the CLI shows during an update, in place of the user's token.
const leaseToken = "mock-lease"

// An update is a preview, an update, a refresh or an import.
type update struct {
	stack *stack
	// state is what the stack gets when the update ends. A preview has none.
	state *apitype.UntypedDeployment
	polls int
	info  apitype.UpdateInfo
}

// Faults are the ways in which the service fails from now on. The zero value has none.
type Faults struct {
	// PollStatus, if it is set, is the HTTP status of each question about an import that was accepted.
	PollStatus int
	// ImportsWait keeps accepted imports from taking effect until Settle.
	ImportsWait bool
	// ImportsFail ends accepted imports with the status "failed", and leaves the state as it was.
	ImportsFail bool
}

// Fail sets the faults.
func (s *Service) Fail(faults Faults) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = faults
}

// Settle ends the faults, and lets the updates that are under way take effect.
func (s *Service) Settle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = Faults{}
	for _, st := range s.stacks {
		if u := s.updates[st.ActiveUpdate]; u != nil {
			u.finish()
		}
	}
}

// Occupy starts someone else's update on a stack, named in full. It ends with Settle or `pulumi cancel`.
func (s *Service) Occupy(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stacks[name].ActiveUpdate = s.newUpdate(s.stacks[name])
}

// IsOccupied reports whether an update is under way on a stack, named in full.
func (s *Service) IsOccupied(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stacks[name].ActiveUpdate != ""
}

// Polls counts the questions about imports so far.
func (s *Service) Polls() (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, u := range s.updates {
		count += u.polls
	}
	return count
}

func (s *Service) newUpdate(st *stack) (id string) {
	id = strconv.Itoa(len(s.updates) + 1)
	info := apitype.UpdateInfo{Kind: apitype.UpdateUpdate, StartTime: time.Now().Unix()}
	s.updates[id] = &update{stack: st, info: info}
	return id
}

// occupy starts an update that changes the state, of which a stack has one at a time.
func (s *Service) occupy(st *stack) (id string, err error) {
	if st.ActiveUpdate != "" {
		return "", failure(http.StatusConflict, "Another update is currently in progress.")
	}
	st.ActiveUpdate = s.newUpdate(st)
	return st.ActiveUpdate, nil
}

func (u *update) finish() {
	if u.state != nil {
		u.stack.record(*u.state, u.info)
	}
	u.stack.ActiveUpdate = ""
}

// routeUpdate adds a call below one update.
func routeUpdate[In, Out any](s *Service, method, below string, answer func(*update, In) (Out, error)) {
	routeStack(s, method, "/update/{id}"+below, func(st *stack, r *http.Request, in In) (out Out, err error) {
		u := s.updates[r.PathValue("id")]
		if u == nil || u.stack != st {
			return out, failure(http.StatusNotFound, "No such update.")
		}
		return answer(u, in)
	})
}

func (s *Service) routeUpdates() {
	routeStack(s, "POST", "/import", s.startImport)
	routeUpdate(s, "GET", "", s.pollImport)

	routeStack(s, "POST", "/preview", func(st *stack, _ *http.Request, _ nothing) (created, error) {
		return created{s.newUpdate(st)}, nil
	})
	routeStack(s, "POST", "/update", s.createUpdate)
	routeStack(s, "POST", "/refresh", s.createUpdate)
	routeUpdate(s, "POST", "", func(u *update, _ nothing) (apitype.StartUpdateResponse, error) {
		return apitype.StartUpdateResponse{Version: len(u.stack.versions), Token: leaseToken}, nil
	})
	routeUpdate(s, "POST", "/renew_lease", func(*update, nothing) (apitype.RenewUpdateLeaseResponse, error) {
		return apitype.RenewUpdateLeaseResponse{Token: leaseToken}, nil
	})
	routeUpdate(s, "POST", "/events/batch", func(*update, nothing) (nothing, error) { return nothing{}, nil })
	routeUpdate(s, "PATCH", "/checkpoint", func(u *update, state apitype.UntypedDeployment) (nothing, error) {
		u.state = &state
		return nothing{}, nil
	})
	routeUpdate(s, "POST", "/complete", s.endUpdate)
	routeUpdate(s, "POST", "/cancel", s.endUpdate)
}

type created struct {
	UpdateID string `json:"updateId"`
}

func (s *Service) createUpdate(st *stack, _ *http.Request, _ nothing) (created, error) {
	id, err := s.occupy(st)
	if err == nil {
		s.updates[id].info.ResourceChanges, s.counts = s.counts, nil
	}
	return created{id}, err
}

func (s *Service) isUnderWay(u *update) bool { return s.updates[u.stack.ActiveUpdate] == u }

func (s *Service) endUpdate(u *update, _ nothing) (nothing, error) {
	if s.isUnderWay(u) {
		u.finish()
	}
	return nothing{}, nil
}

func (s *Service) startImport(st *stack, _ *http.Request, state apitype.UntypedDeployment) (created, error) {
	id, err := s.occupy(st)
	if err != nil {
		return created{}, err
	}
	st.imports++
	s.updates[id].info.Kind = apitype.StackImportUpdate
	if !s.faults.ImportsFail {
		s.updates[id].state = &state
	}
	if !s.faults.ImportsWait {
		s.updates[id].finish()
	}
	return created{id}, nil
}

func (s *Service) pollImport(u *update, _ nothing) (apitype.UpdateResults, error) {
	u.polls++
	switch {
	case s.faults.PollStatus != 0:
		return apitype.UpdateResults{}, failure(s.faults.PollStatus, "The mock was told to fail.")
	case s.isUnderWay(u):
		return apitype.UpdateResults{Status: apitype.StatusRunning, ContinuationToken: new("more")}, nil
	case u.state == nil:
		return apitype.UpdateResults{Status: apitype.StatusFailed}, nil
	}
	return apitype.UpdateResults{Status: apitype.StatusSucceeded}, nil
}
