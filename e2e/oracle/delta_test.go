package oracle

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/state"
)

type object = statetest.Map

// A shapeMaker makes values with their deltas. Now and then it gives a value the delta of another.
type shapeMaker struct{ *rand.Rand }

func (m shapeMaker) pair(depth int) (value any, delta object) {
	value, delta = m.fitting(depth)
	switch m.IntN(24) {
	case 0:
		_, delta = m.fitting(depth)
	case 1:
		value = statetest.Plaintext(value)
	case 2:
		delta = object{"plu": object{"i": delta}}
	case 3:
		delta = statetest.Plaintext(object{"replace": object{"raw": 1}})
	}
	return value, delta
}

func (m shapeMaker) fitting(depth int) (value any, delta object) {
	const leaves, containers = 5, 3
	switch m.IntN(leaves + containers*min(depth, 1)) {
	case 0:
		return "text", object{}
	case 1:
		return []int{1, 2}, object{}
	case 2:
		return nil, object{"plu": object{}}
	case 3:
		return "12", object{"num": object{}}
	case 4:
		const bytesAsset = 1 // the kind that writes no file
		return object{sig.Key: sig.AssetSig, "text": "x"}, object{"asset": object{"kind": bytesAsset}}
	case leaves:
		return m.object(depth)
	case leaves + 1:
		members, deltas := m.members(depth)
		return withoutNulls(members), object{"map": object{"el": deltas}}
	}
	members, deltas := m.members(depth)
	elements := []any{}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		elements = append(elements, members[key])
	}
	return elements, object{"arr": object{"el": deltas}}
}

func (m shapeMaker) object(depth int) (members, delta object) {
	members, deltas := m.members(depth)
	body := object{"ps": deltas}
	if m.IntN(6) == 0 {
		body["ignored"] = []string{"0"}
	}
	return withoutNulls(members), object{"obj": body}
}

// withoutNulls avoids the one case in which providers differ: only some pass a null member on to the bridge.
func withoutNulls(members object) object {
	maps.DeleteFunc(members, func(_ string, member any) bool { return member == nil })
	return members
}

// members leaves out a value or a delta at times.
func (m shapeMaker) members(depth int) (members, deltas object) {
	members, deltas = object{}, object{}
	for i := range m.IntN(5) {
		key := strconv.Itoa(i)
		members[key], deltas[key] = m.pair(depth - 1)
		switch m.IntN(16) {
		case 0:
			delete(members, key)
		case 1:
			delete(deltas, key)
		}
	}
	return members, deltas
}

// askTheBridge returns its answer for the outputs of each resource.
func askTheBridge(t *testing.T, resources []*statetest.Resource) []string {
	t.Helper()
	var lines strings.Builder
	for _, r := range resources {
		if err := json.NewEncoder(&lines).Encode(r.Outputs); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command(harness.Tool(t, "bin/apply-delta"))
	command.Stdin = strings.NewReader(lines.String())
	answers, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, answers[max(0, len(answers)-1000):])
	}
	return strings.Split(string(answers), "\n")
}

func TestDeltaMisfitsAreThoseOfTheBridge(t *testing.T) {
	const count = 20_000
	s := statetest.New("dev")
	var resources []*statetest.Resource
	for seed := range count {
		outputs, delta := shapeMaker{statetest.Rand(seed)}.object(4)
		outputs["__pulumi_raw_state_delta"] = delta
		name := strconv.Itoa(seed)
		resources = append(resources, s.Custom("acme:index:Thing", name, name, nil, outputs))
	}
	st, err := state.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	misfits := map[string]string{}
	for _, f := range doctor.Scan(st, doctor.Options{}) {
		if f.Check == "delta-misfit" {
			misfits[f.URN] = f.Message
		}
	}
	answers := askTheBridge(t, resources)
	for seed, r := range resources {
		if misfit := misfits[string(r.URN)]; (misfit == "") != (answers[seed] == "fits") {
			t.Fatalf("seed %d: the scan says %q, and the bridge %s, of %s",
				seed, misfit, answers[seed], statetest.Encode(r.Outputs))
		}
	}
	t.Log(len(misfits), "misfits")
	if len(misfits) < count/5 || len(misfits) > count*4/5 {
		t.Errorf("%d of %d do not fit, which is lopsided", len(misfits), count)
	}
}
