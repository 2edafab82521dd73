package commit_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/storetest"
)

const (
	dbURN  = "urn:pulumi:dev::shop::aws:iam/role:Role::db"
	webURN = "urn:pulumi:dev::shop::aws:iam/role:Role::web"
)

var errBroken = errors.New("broken")

// shop has two roles, of which web depends on db.
func shop() *statetest.State {
	s := statetest.New("dev")
	db := s.Role(s.Root(), "db")
	statetest.Depend(s.Role(s.Root(), "web"), "path", db)
	return s
}

func parse(t *testing.T, data []byte) *snapshot.Snapshot {
	t.Helper()
	s, err := snapshot.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// A rig is a live stack in memory, whose previews give what the test says.
type rig struct {
	*testing.T
	*storetest.Fake
	original  []byte
	previews  [][]commit.Step
	noProgram error
}

func newRig(t *testing.T, s *statetest.State) *rig {
	original := s.Export()
	return &rig{T: t, Fake: &storetest.Fake{Data: original, IsLive: true}, original: original,
		previews: make([][]commit.Step, 2)}
}

type previewer struct{ *rig }

func (p previewer) Check() error { return p.noProgram }

func (p previewer) Preview(context.Context) ([]commit.Step, error) {
	steps := p.previews[0]
	p.previews = p.previews[1:]
	return steps, p.Step("preview")
}

func protectWeb(s *snapshot.Snapshot) []snapshot.Edit {
	return []snapshot.Edit{snapshot.Set(s.Live(webURN), property.Keys("protect"), "true")}
}

func (r *rig) plan(edits func(*snapshot.Snapshot) []snapshot.Edit, policy commit.Policy) *commit.Change {
	r.Helper()
	before := parse(r.T, r.original)
	after, err := before.Apply(edits(before))
	if err != nil {
		r.Fatal(err)
	}
	change, err := commit.Plan(r.Context(),
		commit.Edit{Original: r.original, Before: before, After: after, InPlace: true}, r.Fake, policy)
	if err != nil {
		r.Fatal(err)
	}
	return change
}

func (r *rig) verified(ctx context.Context, edits func(*snapshot.Snapshot) []snapshot.Edit) (commit.Receipt, error) {
	r.Helper()
	return r.plan(edits, commit.Policy{Previewer: previewer{r}}).Commit(ctx, func(commit.Event, commit.Receipt) {})
}

// at runs something at one step.
func (r *rig) at(step string, happen func() error) {
	r.Before = func(now string) error {
		if now == step {
			return happen()
		}
		return nil
	}
}

// holds names what is in the stack.
func (r *rig) holds() string {
	switch {
	case bytes.Equal(r.Data, r.original):
		return "original"
	case bytes.Contains(r.Data, []byte("newer")):
		return "newer"
	}
	return "result"
}

func (r *rig) want(receipt commit.Receipt, outcome commit.Outcome, holds string) {
	r.Helper()
	if receipt.Outcome != outcome || r.holds() != holds {
		r.Errorf("the outcome is %d and the stack holds the %s, want %d and the %s; steps: %q", receipt.Outcome,
			r.holds(), outcome, holds, r.Steps)
	}
	if outcome != commit.Untouched &&
		(len(r.Backups) != 1 || !bytes.Equal(r.Backups[0], r.original) || receipt.Backup == "") {
		r.Errorf("the stack was written without one backup of the original")
	}
}

var replacingWeb = []commit.Step{{URN: webURN, Action: "replace", Object: true}}

func creating(urn snapshot.URN) []commit.Step {
	return []commit.Step{{URN: urn, Action: commit.Create, Object: true}}
}

func TestTheStepsComeInOrder(t *testing.T) {
	r := newRig(t, shop())
	change := r.plan(protectWeb, commit.Policy{Previewer: previewer{r}})
	if r.Steps != nil {
		t.Errorf("planning took the steps %q", r.Steps)
	}
	receipt, err := change.Commit(t.Context(), func(event commit.Event, _ commit.Receipt) {
		r.Steps = append(r.Steps, fmt.Sprint("event ", event))
	})
	const want = "preview 1, backup 1, event 1, replace 1, read 1, event 2, preview 2, event 3"
	if got := strings.Join(r.Steps, ", "); got != want || err != nil {
		t.Errorf("the steps are %s (%v), want %s", got, err, want)
	}
	r.want(receipt, commit.Written, "result")
	if receipt.Digest != diff.Digest(parse(t, r.Data)) || receipt.Verification.Failed() {
		t.Errorf("the receipt is %+v", receipt)
	}
}

// The second preview is worse in these tables, so that a whole run takes every step that there is.
type outcomes map[string]struct {
	outcome commit.Outcome
	holds   string
	fails   bool
}

func (table outcomes) run(t *testing.T, happen func(r *rig, cancel func()) error) {
	for step, want := range table {
		t.Run(step, func(t *testing.T) {
			r := newRig(t, shop())
			r.previews[1] = replacingWeb
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			r.at(step, func() error { return happen(r, cancel) })
			receipt, err := r.verified(ctx, protectWeb)
			r.want(receipt, want.outcome, want.holds)
			if (err != nil) != want.fails || !slices.Contains(r.Steps, step) {
				t.Errorf("the error is %v after the steps %q", err, r.Steps)
			}
		})
	}
}

func TestAnErrorAtEachStep(t *testing.T) {
	outcomes{
		"preview 1": {commit.Written, "result", false}, // there is nothing to compare with
		"backup 1":  {commit.Untouched, "original", true},
		"replace 1": {commit.Untouched, "original", true},
		"read 1":    {commit.Written, "result", true},
		"preview 2": {commit.RolledBack, "original", false},
		"replace 2": {commit.Written, "result", true},
		"read 2":    {commit.Uncertain, "original", true},
	}.run(t, func(*rig, func()) error { return errBroken })
}

func TestAWriteThatMayHaveHappened(t *testing.T) {
	outcomes{
		"replace 1": {commit.Uncertain, "original", true},
		"replace 2": {commit.Uncertain, "result", true},
	}.run(t, func(*rig, func()) error { return store.Uncertain(errBroken) })
}

func TestSomeoneElsesChangeAtEachStepIsKept(t *testing.T) {
	outcomes{
		"preview 1": {commit.Untouched, "newer", true},
		"backup 1":  {commit.Untouched, "newer", true},
		"replace 1": {commit.Untouched, "newer", true},
		"read 1":    {commit.Written, "newer", true},
		"preview 2": {commit.Written, "newer", true},
		"replace 2": {commit.Written, "newer", true},
		"read 2":    {commit.Uncertain, "newer", true},
	}.run(t, func(r *rig, _ func()) error {
		s := shop()
		s.Role(s.Root(), "newer")
		r.Data = s.Export()
		return nil
	})
}

func TestASignalAtEachStep(t *testing.T) {
	outcomes{
		"preview 1": {commit.Untouched, "original", true},
		"backup 1":  {commit.Untouched, "original", true},
		"replace 1": {commit.Written, "result", true},
		"read 1":    {commit.Written, "result", true},
		"preview 2": {commit.Written, "result", true},
		"replace 2": {commit.RolledBack, "original", false},
		"read 2":    {commit.RolledBack, "original", false},
	}.run(t, func(_ *rig, cancel func()) error { cancel(); return nil })
}

func TestAnUndoDoesNotExpectSomeoneElsesWork(t *testing.T) {
	r := newRig(t, shop())
	r.Rewrite = func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("web-1a2b3c4"), []byte("newer")) }
	receipt, err := r.verified(t.Context(), protectWeb)
	if !errors.Is(err, commit.ErrDiffers) || receipt.Digest == diff.Digest(parse(t, r.Data)) {
		t.Errorf("the error is %v, and the receipt %+v", err, receipt)
	}
}

func TestTheReadBackAllowsForWhatAnImportRewrites(t *testing.T) {
	s := shop()
	web := s.Resources[3]
	web.IgnoreChanges, web.Inputs["key"], web.Inputs["none"] = []string{"path"}, statetest.Ciphertext("first"), nil
	r := newRig(t, s)
	r.original = bytes.ReplaceAll(r.original, []byte(`"custom": true,`), []byte(`"custom": true, "sequenceNumber": 1,`))
	r.Data = r.original
	r.Rewrite = func([]byte) []byte {
		web.Protect, web.IgnoreChanges, web.Inputs["key"] = true, nil, statetest.Ciphertext("second")
		delete(web.Inputs, "none")
		return s.Export()
	}
	receipt, err := r.verified(t.Context(), protectWeb)
	if err != nil || receipt.Verification == nil || !slices.Equal(receipt.DroppedFields, []string{"ignoreChanges"}) {
		t.Errorf("the error is %v, and the receipt %+v", err, receipt)
	}

	r = newRig(t, shop())
	r.Rewrite = func([]byte) []byte { return shop().Export() } // protect is no field that a CLI drops
	if _, err := r.verified(t.Context(), protectWeb); !errors.Is(err, commit.ErrDiffers) {
		t.Errorf("the error is %v", err)
	}
}

func TestWhatMakesAPreviewWorse(t *testing.T) {
	component := []commit.Step{{URN: webURN, Action: commit.Create}}
	for name, c := range map[string]struct {
		before, after []commit.Step
		rolledBack    bool
	}{
		"a new replacement":           {nil, replacingWeb, true},
		"a new object":                {nil, creating(webURN), true},
		"a create for a replacement":  {replacingWeb, creating(webURN), true},
		"a new component":             {nil, component, false},
		"a create that was there":     {creating("other"), creating("other"), false},
		"a replacement that stays":    {replacingWeb, replacingWeb, false},
		"a replacement that has gone": {replacingWeb, nil, false},
	} {
		r := newRig(t, shop())
		r.previews = [][]commit.Step{c.before, c.after}
		receipt, err := r.verified(t.Context(), protectWeb)
		if err != nil || receipt.Verification.Failed() != c.rolledBack ||
			(receipt.Outcome == commit.RolledBack) != c.rolledBack {
			t.Errorf("%s: the error is %v, and the receipt %+v", name, err, receipt)
		}
	}
}

func TestVerificationFailsWhenALostObjectWouldBeMadeAgain(t *testing.T) {
	dropLinks := func(s *snapshot.Snapshot) []snapshot.Edit {
		web := s.Live(webURN)
		return []snapshot.Edit{snapshot.Unset(web, property.Keys("dependencies")),
			snapshot.Unset(web, property.Keys("propertyDependencies"))}
	}
	for created, lost := range map[snapshot.URN]bool{dbURN: true, "other": false} {
		s := shop()
		s.Resources = slices.Delete(s.Resources, 2, 3)
		r := newRig(t, s)
		r.previews[1] = creating(created)
		r.at("preview 1", func() error { return errBroken })
		receipt, err := r.verified(t.Context(), dropLinks)
		r.want(receipt, commit.Written, "result")
		if err != nil || receipt.Verification.Failed() != lost {
			t.Errorf("with a create of %s the error is %v, and the verification %+v", created, err,
				receipt.Verification)
		}
	}
}

func TestNothingChangesWhereNoPreviewCanRun(t *testing.T) {
	r := newRig(t, shop())
	r.at("preview 1", func() error { return commit.ErrNoProgram })
	receipt, err := r.verified(t.Context(), protectWeb)
	if r.want(receipt, commit.Untouched, "original"); !errors.Is(err, commit.ErrNoProgram) {
		t.Errorf("the error is %v", err)
	}
}

func TestARefusedChangeTakesNoStep(t *testing.T) {
	pending, magic, null := shop(), shop(), shop()
	pending.Pending = append(pending.Pending, statetest.Operation("creating", pending.Resources[2]))
	magic.Manifest.Magic = "wrong"
	null.Resources[2].Inputs["key"] = statetest.Plaintext[*string](nil)
	setSecret := func(s *snapshot.Snapshot) []snapshot.Edit {
		return []snapshot.Edit{snapshot.Set(s.Live(webURN), property.Keys("inputs", "key"),
			property.PlaintextSecret(`"good"`))}
	}
	for want, r := range map[error]*rig{
		commit.ErrPending: newRig(t, pending), commit.ErrRefused: newRig(t, magic),
		commit.ErrNullSecrets: newRig(t, null),
		errBroken:             newRig(t, shop()), commit.ErrNoProgram: newRig(t, shop()),
	} {
		if errors.Is(want, errBroken) {
			r.Refusal = errBroken
		}
		r.noProgram = commit.ErrNoProgram
		change := r.plan(setSecret, commit.Policy{Previewer: previewer{r}})
		_, err := change.Commit(t.Context(), nil)
		if !errors.Is(change.Refusal, want) || !errors.Is(err, want) || r.Steps != nil {
			t.Errorf("the refusal is %v and the error %v after the steps %q, want %v", change.Refusal, err, r.Steps,
				want)
		}
	}
	waived := commit.Policy{DropPending: true, AllowNullSecrets: true}
	for _, s := range []*statetest.State{pending, null} {
		if refusal := newRig(t, s).plan(setSecret, waived).Refusal; refusal != nil {
			t.Errorf("with the waiver the refusal is %v", refusal)
		}
	}
}

func TestPlanPutsTheResultBeforeTheGuard(t *testing.T) {
	original := shop().Export()
	before := parse(t, original)
	after, err := before.Apply([]snapshot.Edit{snapshot.Remove(before.Live(dbURN))})
	if err != nil {
		t.Fatal(err)
	}
	edit := commit.Edit{Original: original, Before: before, After: after, InPlace: true}
	_, err = commit.Plan(t.Context(), edit, &storetest.Fake{}, commit.Policy{})
	if err == nil || !strings.Contains(err.Error(), "dependency-missing") {
		t.Errorf("the error is %v", err)
	}
}
