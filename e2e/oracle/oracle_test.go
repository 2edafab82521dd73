// Package oracle holds stack-doctor to Pulumi's own loader and VerifyIntegrity, on generated states.
package oracle

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"
	"github.com/pulumi/pulumi/pkg/v3/resource/stack"
	"github.com/pulumi/pulumi/pkg/v3/secrets"
	"github.com/pulumi/pulumi/pkg/v3/secrets/b64"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/cli"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/repair"
	"github.com/stack-doctor/stack-doctor/state"
)

// anyKey stands in for the passphrase, whose key takes a million rounds to derive.
type anyKey struct{}

func (anyKey) OfType(context.Context, string, json.RawMessage) (secrets.Manager, error) {
	return b64.NewBase64SecretsManager(), nil
}

// pulumiRefuses takes the steps of `pulumi stack import`, and returns why one fails or panics.
func pulumiRefuses(export []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	var untyped apitype.UntypedDeployment
	var snapshot *deploy.Snapshot
	if err = json.Unmarshal(export, &untyped); err != nil {
		return err
	}
	if snapshot, err = stack.DeserializeUntypedDeployment(context.Background(), &untyped, anyKey{}); err != nil {
		return err
	}
	for _, r := range snapshot.Resources {
		if r.URN.Stack() != snapshot.Resources[0].URN.Stack() {
			return fmt.Errorf("%s is from a different stack", r.URN)
		}
	}
	if err = snapshot.VerifyIntegrity(); err != nil {
		return err
	}
	_, err = stack.SerializeUntypedDeployment(context.Background(), snapshot, nil)
	return err
}

func refusals(findings []doctor.Finding) (found []string) {
	checks := doctor.Checks()
	for _, f := range findings {
		if checks[slices.IndexFunc(checks, func(c doctor.Check) bool { return c.ID == f.Check })].Refused {
			found = append(found, f.Check)
		}
	}
	return found
}

// identities returns every URN and ID, even of a state that Pulumi's types cannot hold.
func identities(t *testing.T, export []byte) map[string]bool {
	var document struct {
		Deployment struct {
			Resources []struct{ URN, ID json.RawMessage }
		}
	}
	if err := json.Unmarshal(export, &document); err != nil {
		t.Fatal(err)
	}
	found := map[string]bool{}
	for _, r := range document.Deployment.Resources {
		if found["urn "+string(r.URN)] = true; r.ID != nil {
			found["id "+string(r.ID)] = true
		}
	}
	return found
}

func TestScanAndFixAgreeWithPulumi(t *testing.T) {
	const states = 10_000
	tally := map[string]int{}
	for seed := range states {
		random := statetest.Rand(seed)
		export := statetest.Damage(random, statetest.Random(random))
		if err := checkState(t, export, tally); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	t.Log(tally)
	// The test only shows something if both answers, and every kind of fault, are common.
	bothAreCommon := tally["refused"] >= states/2 && tally["refused"] <= states*9/10
	if !bothAreCommon || tally["mended by safe"] < states/4 || tally["withheld"] > states/1000 {
		t.Errorf("the damage is lopsided: %v", tally)
	}
	for _, check := range doctor.Checks() {
		if check.Refused && tally[check.ID] < 100 {
			t.Errorf("%s was found only %d times", check.ID, tally[check.ID])
		}
	}
}

// checkState compares a scan and both sorts of fix with Pulumi, and counts what it sees in tally.
func checkState(t *testing.T, export []byte, tally map[string]int) error {
	st, err := state.Parse(export)
	if err != nil {
		return err
	}
	refused, found := pulumiRefuses(export) != nil, refusals(doctor.Scan(st, doctor.Options{}))
	if refused != (found != nil) {
		return fmt.Errorf("the refusal of Pulumi is %q, and scan finds %v", fmt.Sprint(pulumiRefuses(export)), found)
	}
	if refused {
		tally["refused"]++
	}
	for _, check := range slices.Compact(found) {
		tally[check]++
	}
	for name, options := range map[string]repair.Options{"safe": {}, "review": {IncludeReview: true}} {
		outcome, err := checkFix(t, export, st, options)
		switch {
		case err != nil:
			return fmt.Errorf("%s fixes: %w", name, err)
		case refused && outcome.accepted:
			tally["mended by "+name]++
		case !refused && !outcome.accepted:
			return fmt.Errorf("only after the %s fixes does Pulumi refuse the state", name)
		}
		if outcome.withheld {
			tally["withheld"]++
		}
	}
	return nil
}

// A fixOutcome says whether Pulumi accepts a fixed state, and whether the guard withheld a fix.
type fixOutcome struct{ accepted, withheld bool }

// checkFix fixes a state. It is an error if fix and Pulumi disagree on the result, or if a URN or ID is lost.
func checkFix(t *testing.T, export []byte, st *state.State, options repair.Options) (fixOutcome, error) {
	result, err := repair.Fix(st, options)
	if err != nil {
		return fixOutcome{}, err
	}
	fixed, err := result.State.Export()
	if err != nil {
		return fixOutcome{}, err
	}
	refusal, left := pulumiRefuses(fixed), refusals(result.Remaining)
	if (refusal != nil) != (left != nil) {
		return fixOutcome{}, fmt.Errorf("the refusal of Pulumi is %q, and fix leaves %v", fmt.Sprint(refusal), left)
	}
	if slices.ContainsFunc(result.Remaining, func(f doctor.Finding) bool { return f.Fix != nil && f.Fix.Safe }) {
		return fixOutcome{}, errors.New("a safe fix is left")
	}
	kept := identities(t, fixed)
	for identity := range identities(t, export) {
		if !kept[identity] {
			return fixOutcome{}, fmt.Errorf("the %s is lost", identity)
		}
	}
	isWithheld := func(f doctor.Finding) bool { return strings.Contains(f.Advice, "withheld") }
	return fixOutcome{accepted: refusal == nil, withheld: slices.ContainsFunc(result.Remaining, isWithheld)}, nil
}

func randomEdit(random *rand.Rand, s *statetest.State) []string {
	pick := func() *statetest.Resource { return statetest.Pick(random, s.Resources) }
	selection := statetest.Pick(random, [][]string{
		{"--urn", string(pick().URN)}, {"--urn", string(pick().URN)},
		{"--urn", string(pick().URN), "--urn", string(pick().URN)},
		{"--under", string(pick().URN)}, {"--type", string(pick().Type)}, {"--pending-delete"},
		{"--id", string(pick().ID)},
	})
	verb := statetest.Pick(random, [][]string{
		{"retain"}, {"protect"}, {"protect", "--off"}, {"forget"}, {"forget", "--include-dependents"},
		{"rename", "--to", statetest.Pick(random, statetest.AwkwardNames)}, {"rename", "--to", pick().URN.Name()},
		{"reparent", "--to", string(pick().URN)},
		{"retype", "--to", statetest.Pick(random, []string{statetest.Bucket, statetest.Component})},
		{"provider", "--to", string(pick().URN)}, {"provider", "--to", "default_7_0_0"},
		{"provider-version", "--to", "8.1.0"},
		{"set", "--path", `outputs.tags["k8s.io/a"]`, "--value", statetest.Pick(random, statetest.AwkwardNames)},
		{"unset", "--path", "inputs.path"}, {"restack", "--to-stack", "prod", "--to-project", "store"},
	})
	if verb[0] == "restack" {
		selection = nil
	}
	return slices.Concat([]string{"edit"}, verb, selection)
}

func run(input []byte, args ...string) (output []byte, code int) {
	var stdout bytes.Buffer
	code = cli.Run(context.Background(), append(args, "-", "-o", "-"), bytes.NewReader(input), &stdout, io.Discard)
	return stdout.Bytes(), code
}

func TestAcceptedEditsPassVerifyIntegrity(t *testing.T) {
	accepted := map[string]int{}
	for seed := range 4000 {
		random := statetest.Rand(seed)
		s := statetest.Random(random)
		export, args := s.Export(), randomEdit(random, s)
		if err := pulumiRefuses(export); err != nil {
			t.Fatalf("seed %d: the generated state is invalid: %v", seed, err)
		}
		switch edited, code := run(export, args...); {
		case code == 0:
			if err := pulumiRefuses(edited); err != nil {
				t.Fatalf("seed %d: %q gives a state that Pulumi refuses: %v", seed, args, err)
			}
			if !bytes.Equal(edited, export) {
				accepted[args[1]]++
			}
		case code != 2 || len(edited) > 0:
			t.Fatalf("seed %d: %q exits %d with %d bytes of output", seed, args, code, len(edited))
		}
	}
	t.Log(accepted)
	for _, verb := range []string{
		"retain", "protect", "forget", "rename", "reparent", "retype", "restack", "provider", "provider-version", "set",
		"unset",
	} {
		if accepted[verb] < 10 {
			t.Errorf("%s was accepted only %d times", verb, accepted[verb])
		}
	}
}
