package cli

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	sdkconfig "github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type recoveryPlan struct {
	Copies []struct{ Path, Status string }
	Steps  []struct {
		Kind     string
		Commands []string
	}
	Secrets []struct{ Path, Fate string }
}

func recovered(t *testing.T, kinds string) recoveryPlan {
	t.Helper()
	got := run(t, "recover", "b", "--stack", "dev", "--format", "json")
	p := decode[recoveryPlan](got.exits(min(len(kinds), 1)))
	var steps []string
	for _, step := range p.Steps {
		steps = append(steps, step.Kind)
	}
	same(t, "the steps", strings.Join(steps, " "), kinds)
	return p
}

func (p recoveryPlan) chosen() string {
	for _, c := range p.Copies {
		if c.Status == "chosen" {
			return c.Path[strings.LastIndexAny(c.Path, `/\`)+1:]
		}
	}
	return ""
}

const ownFile = "b/.pulumi/stacks/shop/dev.json"

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// stateAt returns a state that an update wrote some minutes after noon, with a role for each name.
func stateAt(minutes int, roles ...string) *statetest.State {
	s := statetest.New("dev")
	s.Manifest.Time = noon.Add(time.Duration(minutes) * time.Minute)
	for _, name := range roles {
		s.Role(s.Root(), name)
	}
	return s
}

func checkpointOf(s *statetest.State) []byte {
	return statetest.Checkpoint("organization/shop/dev", s.Export())
}

// save writes a backend's file that has the time of some minutes after noon.
func save(t *testing.T, path string, minutes int, data []byte) {
	t.Helper()
	write(t, path, data)
	if err := os.Chtimes(path, time.Time{}, noon.Add(time.Duration(minutes)*time.Minute)); err != nil {
		t.Fatal(err)
	}
}

func historyFile(minutes int, kind string) string {
	nanoseconds := noon.Add(time.Duration(minutes) * time.Minute).UnixNano()
	return fmt.Sprintf("b/.pulumi/history/shop/dev/dev-%d.%s.json", nanoseconds, kind)
}

func TestTheNewestWholeCopyIsChosen(t *testing.T) {
	const bak, history = "dev.json.bak", "checkpoint.json"
	for name, c := range map[string]struct {
		previous             *statetest.State
		savedAt, historySync int
		want                 string
	}{
		"a write within the last update":      {stateAt(9, "a", "b"), 10, 10, history},
		"the same, in a copy of the backend":  {stateAt(9, "a", "b"), 61, 60, history},
		"a write of a killed update":          {stateAt(20, "a", "b"), 20, 10, bak},
		"the same, with an older file's time": {stateAt(20, "a", "b"), 0, 10, bak},
		"an edit after the last update":       {stateAt(10, "a", "b"), 15, 10, bak},
		"an older state that was imported":    {stateAt(1, "a", "b"), 15, 10, bak},
		"what the last update left":           {stateAt(10, "a"), 15, 10, history},
		"another stack's":                     {statetest.New("prod"), 15, 10, history},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, ownFile, "")
			save(t, historyFile(5, "checkpoint"), 5, checkpointOf(stateAt(5, "a", "older")))
			save(t, historyFile(10, "checkpoint"), c.historySync, checkpointOf(stateAt(10, "a")))
			save(t, historyFile(30, "checkpoint"), 30, []byte("{"))
			save(t, ownFile+".bak", c.savedAt, checkpointOf(c.previous))
			chosen := recovered(t, "import preview").chosen()
			if !strings.HasSuffix(chosen, c.want) || strings.HasSuffix(historyFile(5, "checkpoint"), chosen) {
				t.Errorf("the chosen copy is %s, want the newest that ends in %s", chosen, c.want)
			}
		})
	}
}

func TestEveryKindOfCopyIsListed(t *testing.T) {
	t.Chdir(t.TempDir())
	whole := checkpointOf(stateAt(0, "a"))
	for _, path := range []string{
		"stacks/shop/dev.json.gz.bak", "backups/shop/dev/dev.2.json.gz", "history/shop/dev/dev-1.checkpoint.json.gz",
		"stacks/shop/dev.json.gz.3", "stacks/shop/dev.2.json", "stacks/shop/dev.json.attrs",
		"stacks/shop/dev.pulumi-tags",
	} {
		write(t, "b/.pulumi/"+path, gzipped(t, whole))
	}
	write(t, "b/.pulumi/stacks/shop/dev.2.json", checkpointOf(statetest.New("dev.2")))
	p := recovered(t, "create-stack import preview")
	same(t, "copies", len(p.Copies), 4)
	same(t, "the chosen one", p.chosen(), "dev.json.gz.3")
	run(t, "recover", "b", "--stack", "prod").refuses(`no stack "prod"`)
	run(t, "recover", "b").refuses("needs one --stack")
	run(t, "recover", ".", "--stack", "dev").refuses("not a DIY backend")
}

func TestTheStartOfACutFileIsNeverAState(t *testing.T) {
	t.Chdir(t.TempDir())
	whole := checkpointOf(stateAt(10, "a", "b", "c"))
	write(t, "root.json", stateAt(0).Export())
	salvaged := map[int]bool{}
	for end := 0; end < len(whole)-1; end += 13 {
		write(t, ownFile, whole[:end])
		run(t, "restore", "--from", ownFile, "root.json").exits(2)
		out := run(t, "scan", ownFile).exits(2).says("stack-doctor recover")
		if strings.Contains(out.stderr, "export") {
			t.Fatalf("an export would fail too: %s", out)
		}
		restored := run(t, "restore", "--from", ownFile, "--partial", "root.json", "-o", "-")
		if restored.code == 0 {
			salvaged[len(resources(t, []byte(restored.says("not a whole state").stdout)))] = true
		}
	}
	same(t, "the sizes of the results", len(salvaged), 5)

	zipped := gzipped(t, whole)
	write(t, "cut.json.gz", zipped[:len(zipped)-12])
	run(t, "restore", "--from", "cut.json.gz", "--partial", "root.json").exits(0).says("Role::b", "not a whole state")
	run(t, "import", "cut.json.gz", "--stack", "dev").exits(2)
}

func TestAStateThatPulumiRefusesIsSomethingToRecoverFrom(t *testing.T) {
	t.Chdir(t.TempDir())
	s := stateAt(0, "a", "b")
	write(t, ownFile, checkpointOf(s))
	recovered(t, "")
	statetest.Depend(s.Resources[2], "path", s.Resources[3])
	write(t, ownFile, checkpointOf(s))
	recovered(t, "repair import preview")
	s.Copy(s.Resources[3]).ID = "another"
	write(t, ownFile, checkpointOf(s))
	recovered(t, "repair")
}

func TestTheFateOfEachSecret(t *testing.T) {
	t.Chdir(t.TempDir())
	key := sdkconfig.NewSymmetricCrypterFromPassphrase("right", []byte("12345678"))
	encrypt := func(text string) string {
		ciphertext, err := key.EncryptValue(context.Background(), text)
		if err != nil {
			t.Fatal(err)
		}
		return ciphertext
	}
	secret := statetest.Ciphertext(encrypt(`"hush"`))
	s := stateAt(0)
	s.Salt = "v1:" + base64.StdEncoding.EncodeToString([]byte("12345678")) + ":" + encrypt("pulumi")
	s.Provider("kubernetes", "k8s", object{"kubeconfig": secret})
	s.Custom("aws:rds/instance:Instance", "db", "db", object{"password": secret}, object{"address": secret})
	s.Custom("aws:iam/accessKey:AccessKey", "ci", "AKIA", nil, object{"secret": secret})
	s.Custom("aws:ec2/keyPair:KeyPair", "ssh", "ssh", nil, object{"arn": secret})
	s.Custom("command:local:Command", "run", "1", object{"environment": object{"A": secret}}, object{"stdout": secret})
	write(t, ownFile, checkpointOf(s))

	t.Setenv("PULUMI_CONFIG_PASSPHRASE", "right")
	recovered(t, "")
	t.Setenv("PULUMI_CONFIG_PASSPHRASE", "wrong")
	p := recovered(t, "find-key drop-secrets import new-key set-secrets refresh preview")
	same(t, "the fates", fmt.Sprint(p.Secrets), "[{inputs.kubeconfig user} {outputs.kubeconfig user} "+
		"{inputs.password program} {outputs.address refresh} {outputs.secret regenerated} {outputs.arn refresh} "+
		"{inputs.environment.A program} {outputs.stdout user}]")

	aws := s.Provider("aws", "keyed", object{"secretKey": secret})
	write(t, ownFile, checkpointOf(s))
	recovered(t, "find-key drop-secrets import new-key set-secrets refresh refresh preview")
	statetest.Depend(aws, "secretKey", s.Resources[4])
	write(t, ownFile, checkpointOf(s))
	p = recovered(t, "find-key drop-secrets import new-key set-secrets refresh preview")
	same(t, "the settings to give, if the program may lack one", len(p.Steps[4].Commands), 2)

	dropped := edited(t, s.Export(), "edit", "drop-secrets")
	if text := string(dropped); strings.Contains(text, "ciphertext") || strings.Contains(text, "secrets_providers") {
		t.Errorf("something of the key is left:\n%s", text)
	}
	for _, r := range resources(t, dropped) {
		same(t, "the taint of "+r.URN.Name(), r.Taint, r.URN.Name() == "ci")
	}
	same(t, "a second run", string(edited(t, dropped, "edit", "drop-secrets")), string(dropped))
	s.Manifest.Version = "v3.125.0"
	s.Manifest.Magic = s.Manifest.NewMagic()
	pipe(t, s.Export(), "edit", "drop-secrets", "--name", "ci").exits(0).says("+ delete: true", "rotate")
}

func TestASecretsProviderIsTakenFromAnOlderState(t *testing.T) {
	t.Chdir(t.TempDir())
	s := stateAt(0, "a")
	s.Resources[2].Inputs["note"] = statetest.Ciphertext("v1:a:b")
	older := s.Export()
	write(t, "older.json", older)
	lost := regexp.MustCompile(`(?s)"secrets_providers": .*?("resources")`).ReplaceAll(older, []byte("$1"))
	write(t, "lost.json", lost)
	same(t, "the result", string(edited(t, lost, "edit", "secrets-provider", "--from", "older.json")), string(older))
	pipe(t, older, "edit", "secrets-provider", "--from", "lost.json").refuses("no secrets_providers either")
	pipe(t, older, "edit", "secrets-provider", "--organization", "acme").refuses(`is "passphrase"`)
	pipe(t, older, "edit", "secrets-provider").refuses("one of --from and --organization")
	write(t, "m.yaml", "version: 1\nsteps: [{secrets-provider: {from: older.json}}]")
	run(t, "migrate", "m.yaml", "lost.json").refuses("reads no other state")
}

func TestOnlyAnAdoptedEntryGetsTheInputsOfItsCreate(t *testing.T) {
	const position = "project:///index.ts#1"
	for name, c := range map[string]struct {
		isMadeUp, isFromProgram bool
		entryName               string
		want                    bool
	}{
		"a generated name":                  {true, false, "a-1234567", true},
		"a fixed name":                      {false, false, "a-1234567", true},
		"another object":                    {true, false, "a-7654321", false},
		"the object that it was to replace": {false, true, "a-1234567", false},
	} {
		s := statetest.New("dev")
		entry := s.Custom(statetest.Role, "a", c.entryName, object{"name": c.entryName}, object{"name": c.entryName})
		create := *entry
		create.ID, create.Outputs, create.SourcePosition = "", nil, position
		create.Inputs = object{"name": "a-1234567", "path": "/new", "__defaults": []string{}}
		if c.isMadeUp {
			create.Inputs["__defaults"] = []string{"name"}
		}
		if c.isFromProgram {
			entry.SourcePosition = position
		}
		s.Pending = append(s.Pending, statetest.Operation("creating", &create))
		finished := resources(t, edited(t, s.Export(), "edit", "finish-creates"))
		same(t, name, finished[2].Inputs["path"] == "/new", c.want)
	}
}

func TestAnImportWithoutAnIDIsNotPasted(t *testing.T) {
	t.Chdir(t.TempDir())
	create := `"pending_operations":[{"type":"creating","resource":` +
		`{"urn":"urn:pulumi:dev::shop::acme:index:Disk::d","type":"acme:index:Disk","custom":true}}],"resources":`
	write(t, ownFile, strings.Replace(string(checkpointOf(stateAt(0, "a"))), `"resources":`, create, 1))
	for _, step := range recovered(t, "pending-create clear-pending").Steps {
		if len(step.Commands) > 0 {
			t.Errorf("the step %s can be pasted: %q", step.Kind, step.Commands)
		}
	}
}
