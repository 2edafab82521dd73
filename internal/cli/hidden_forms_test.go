package cli

import (
	"encoding/base64"
	"net/url"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// disguised returns a state that holds a marked secret in every form but its own.
func disguised(marker string) *statetest.State {
	secret := marker + `"<&> /`
	s := statetest.New("dev")
	s.Root().Outputs = object{"known": statetest.Plaintext(secret)}
	env := []object{{"name": "DB_PASSWORD", "value": marker + "a"}, {"name": "MODE", "value": "mode-" + marker[6:]}}
	inputs := object{
		"json": string(statetest.Encode(object{"a": secret})), "query": url.QueryEscape(secret),
		"encoded": base64.StdEncoding.EncodeToString([]byte(secret)), "users": object{secret: "admin"},
		"env": env, "definitions": string(statetest.Encode(env)), "items": []object{{"data": object{"pin": marker}}},
	}
	s.Custom("kubernetes:core/v1:SecretList", "all", "all", inputs, inputs)
	s.Custom("random:index/randomPassword:RandomPassword", "pw", "none", nil, nil).ImportID = "MARKER"
	return s
}

func TestDiffAndExplainHideEveryFormOfASecret(t *testing.T) {
	t.Chdir(t.TempDir())
	before, after := disguised("MARKER1"), disguised("MARKER2")
	after.Resources[len(after.Resources)-1].ImportID = ""
	write(t, "old.json", before.Export())
	write(t, "new.json", after.Export())
	// The new secret is only in the preview, as it is after `pulumi preview --show-secrets`.
	list := after.Resources[2]
	list.Inputs["known"] = after.Root().Outputs["known"]
	reasons := []string{"json", "query", "encoded", "users", "env", "definitions", "items"}
	write(t, "preview.json", previewOf(replaceStep(before.Resources[2], list, reasons...)))

	for _, command := range []string{
		"diff old.json new.json", "diff old.json new.json --format json", "explain preview.json --state old.json",
		"explain preview.json --state old.json --format json",
		"explain preview.json --state old.json --format markdown",
	} {
		output := run(t, strings.Fields(command)...).exits(1).says("env[0].value", "mode-1", "mode-2").output()
		if strings.Contains(output, "MARKER") || strings.Contains(output, "TUFSS0VS") {
			t.Errorf("%s prints a secret: %s", command, output)
		}
	}
}
