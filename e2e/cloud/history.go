package cloud

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

// Count sets the counts of steps that the next update records. The real service takes them from the update's events.
func (s *Service) Count(steps map[string]int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts = map[apitype.OpType]int{}
	for op, count := range steps {
		s.counts[apitype.OpType(op)] = count
	}
}

// record gives a stack its next version.
func (st *stack) record(state apitype.UntypedDeployment, info apitype.UpdateInfo) {
	info.Version, info.Result = len(st.versions), apitype.SucceededResult
	st.versions, st.history = append(st.versions, state), append(st.history, info)
}

// listUpdates answers with the first page, newest first.
func (s *Service) listUpdates(st *stack, r *http.Request, _ nothing) (apitype.GetHistoryResponse, error) {
	updates := slices.Clone(st.history)
	if u := s.updates[st.ActiveUpdate]; u != nil {
		running := u.info
		running.Version, running.Result = len(st.versions), apitype.InProgressResult
		updates = append(updates, running)
	}
	slices.Reverse(updates)
	size, err := strconv.Atoi(r.URL.Query().Get("pageSize"))
	return apitype.GetHistoryResponse{Updates: updates[:min(size, len(updates))]}, err
}
