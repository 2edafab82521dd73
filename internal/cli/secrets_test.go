package cli

import (
	"bytes"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type object = statetest.Map

// marked returns a state with a marker in every place that can hold a secret or a credential.
func marked(marker string) *statetest.State {
	s := statetest.New("dev")
	secret := func(name string) object { return statetest.Plaintext(marker + name) }
	s.Root().Outputs = object{
		"out":    secret("a"),
		"sealed": statetest.Ciphertext(marker),
		"url":    "postgres://u:" + marker + "@db/x",
	}
	s.Provider("aws", "default", object{
		"region":     "eu-west-1",
		"secretKey":  marker,
		"token":      secret("b"),
		"custom":     marker,
		"assumeRole": `{"externalId":"` + marker + `"}`,
	})
	s.Provider("kubernetes", "k8s", object{"kubeconfig": "users: [{user: {token: " + marker + "}}]"})

	s.Custom(statetest.Role, "lost", marker+"c", nil,
		object{"name": secret("c"), "arn": "arn:aws:iam::1:role/" + marker + "c"})
	sealed := s.Custom(statetest.Role, "sealed", marker+"d",
		object{"name": statetest.Ciphertext(marker)}, object{"name": statetest.Ciphertext(marker)})
	s.Copy(sealed).Delete = true
	old := s.Copy(sealed)
	old.Delete, old.ID = true, resource.ID(marker+"old")
	twin := s.Custom(statetest.Bucket, "twin", "twin",
		object{
			"bucket":   "twin",
			"note":     marker + "e",
			"password": marker + "f",
			"copy":     "x" + marker + "a",
			"nested":   object{"list": []object{secret("g")}},
		},
		object{
			"bucket":                   "twin",
			"note":                     statetest.Ciphertext(marker),
			"listed":                   marker + "h",
			"__inputs":                 object{"note": marker + "e"},
			"__pulumi_raw_state_delta": object{"raw": marker},
			"file":                     object{sig.Key: sig.AssetSig, "text": marker},
			"pem":                      "-----BEGIN PRIVATE KEY-----\n" + marker,
		})
	twin.AdditionalSecretOutputs = []resource.PropertyKey{"listed"}
	twin.InitErrors = []string{marker}
	twin.ReplacementTrigger = secret("i")
	lastApplied := object{"kubectl.kubernetes.io/last-applied-configuration": marker}
	s.Custom("kubernetes:core/v1:Secret", "login", "default/login",
		object{"metadata": object{"name": "login"}, "stringData": object{"pin": marker}},
		object{"data": object{"pin": marker}, "metadata": object{"name": "login", "annotations": lastApplied}})
	s.Custom("kubernetes:apps/v1:Deployment", "web", "default/web",
		object{"spec": object{}}, object{"spec": object{"selector": object{"matchLabels": secret("j")}}})
	s.Pending = []apitype.OperationV2{{Type: apitype.OperationTypeCreating, Resource: statetest.Resource{
		URN: "urn:pulumi:dev::shop::aws:iam/role:Role::new", Type: statetest.Role, Custom: true,
		Inputs: object{"name": secret("k")},
	}}}
	return s
}

func TestNoOutputHoldsASecretOrACredential(t *testing.T) {
	t.Chdir(t.TempDir())
	before, after := marked("MARKER1"), marked("MARKER2")
	metadata := `"metadata": {"integrity_error": {"command": "MARKER", "env_vars": {"A": "MARKER"}}}`
	export := bytes.Replace(before.Export(), []byte(`"metadata": {}`), []byte(metadata), 1)
	write(t, "state.json", export)
	write(t, "other.json", after.Export())
	write(t, "bare.json", statetest.New("dev").Export())
	write(t, "broken.json", bytes.Replace(export, []byte(`"MARKER1f"`), []byte(`MARKER1f`), 1))
	malform := strings.NewReplacer(
		sig.AssetSig, "MARKER",
		`"custom": false`, `"created": "never"`,
		`"0001-01-01`, `"x`,
	)
	write(t, "malformed.json", malform.Replace(string(export)))
	write(t, "backend/.pulumi/history/shop/dev/dev-1.checkpoint.json", statetest.Checkpoint("dev", export))
	write(t, "backend/.pulumi/stacks/shop/dev.json", statetest.Checkpoint("dev", after.Export()))
	write(t, "objects.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: other}\ndata: {pin: MARKER}\n")
	write(t, "bad.yaml", "apiVersion: v1\nkind: Secret\nmetadata: MARKER\n")
	var steps []object
	for i, r := range before.Resources {
		steps = append(steps, replaceStep(r, after.Resources[i],
			"note", "password", "nested", "name", "stringData", "kubeconfig", "secretKey", "custom", "token"))
	}
	write(t, "preview.json", previewOf(steps...))

	for command, code := range map[string]int{
		"scan --verbose":                   1,
		"scan --format json":               1,
		"scan --format sarif":              1,
		"scan --format markdown":           1,
		"scan broken.json":                 2,
		"scan malformed.json":              1,
		"fix --include-review":             0,
		"fix --include-review -o out.json": 0,
		"list":                             0,
		"list --format json":               0,
		"list --format tree":               0,
		"list --sort size":                 0,
		"show --verbose":                   0,
		"show":                             0,
		"show --format json":               0,
		"show --format mermaid":            0,
		"show --path note --path nested --path stringData.pin":   0,
		"show malformed.json --format json":                      0,
		"explain preview.json --state state.json --format sarif": 1,
		"list --id MARKER":                                                                        2,
		"diff state.json other.json":                                                              1,
		"diff state.json other.json --format json":                                                1,
		"diff state.json malformed.json":                                                          1,
		"diff bare.json state.json":                                                               1,
		"edit forget --type aws:*":                                                                0,
		"edit set --all --path inputs.note --path outputs.token --json {}":                        0,
		"edit set --name twin --path outputs.note --value MARKER3":                                0,
		"scan --format html":                                                                      1,
		"scan state.json broken.json malformed.json --format html --verbose":                      2,
		"explain preview.json --state state.json --format html":                                   1,
		"edit unset --name twin --path inputs.nested --path outputs.__inputs --path outputs.file": 0,
		"edit unset --name login --path outputs.metadata":                                         0,
		"restore --from other.json --name twin --name login --overwrite":                          0,
		"restore --from state.json bare.json":                                                     0,
		"explain preview.json --state state.json":                                                 1,
		"explain preview.json --state state.json --format json":                                   1,
		"explain preview.json --state state.json --format markdown":                               1,
		"history backend --stack dev":                                                             1,
		"history backend --stack dev --format json":                                               1,
		"unmanaged --objects objects.yaml":                                                        0,
		"unmanaged --objects bad.yaml":                                                            2,
	} {
		outcome := run(t, strings.Fields(command)...)
		if leak := regexp.MustCompile(".*MARKER.*").FindString(outcome.stdout + outcome.stderr); leak != "" {
			t.Errorf("%s prints: %s", command, leak)
		}
		outcome.exits(code)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const name = "a\x1b[2J\r\n$(touch x) 'q' `b` | <b>@all</b> \u202e"
	s := statetest.New("dev")
	old := s.Copy(s.Role(s.Root(), name))
	old.Delete, old.ID = true, "-old id"
	for _, args := range [][]string{
		{"scan"},
		{"scan", "--format", "markdown"},
		{"list"},
		{"list", "--format", "tree"},
		{"show"},
		{"edit", "protect", "--all"},
		{"list", "--name", "a\x1b"},
	} {
		outcome := pipe(t, s.Export(), args...)
		hasControls := strings.ContainsAny(outcome.stdout+outcome.stderr, "\x1b\r\u202e")
		if hasControls || !strings.Contains(outcome.output(), `a\x1b`) {
			t.Errorf("control characters in %s", outcome)
		}
	}
	markdown := pipe(t, s.Export(), "scan", "--format", "markdown").stdout
	if prose := regexp.MustCompile("``.*?``|`[^`]*`").ReplaceAllString(markdown, ""); strings.Contains(prose, "@all") {
		t.Errorf("the name is outside a code span in:\n%s", markdown)
	}

	command := findings(t, s.Export())[0].Commands[0]
	shell := exec.Command("bash", "-c", `stack-doctor() { printf '%s\0' "$@"; }; `+command)
	shell.Dir = t.TempDir()
	read, err := shell.Output()
	if err != nil {
		t.Fatal(err)
	}
	args := strings.Split(strings.TrimSuffix(string(read), "\x00--stack\x00dev\x00"), "\x00")
	same(t, "entries after "+command, len(resources(t, edited(t, s.Export(), args...))), len(s.Resources)-1)
}
