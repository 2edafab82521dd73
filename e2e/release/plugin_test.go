package release

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// worksAsAPlugin has Pulumi install it from a directory of archives, and follows what it prints.
func worksAsAPlugin(t *testing.T, archives, version string) {
	t.Helper()
	server := httptest.NewServer(http.FileServer(http.Dir(archives)))
	defer server.Close()
	shadow := t.TempDir()
	p := harness.NewQuick(t, nil, shadow)
	p.Must(os.WriteFile(filepath.Join(shadow, "stack-doctor"), []byte("#!/bin/sh\nexit 127\n"), 0o700))
	p.Pulumi("plugin", "install", "tool", "stack-doctor", version, "--server", server.URL)
	p.Deploy(`role: {type: "aws:iam/role:Role"}`)

	const start = "pulumi plugin run stack-doctor -- "
	for _, source := range []string{"--stack dev", "state.json"} {
		p.Damage(func(d *harness.Deployment) { d.Lose("role", "name") })
		p.Pulumi("stack", "export", "--file", "state.json")
		for _, result := range p.Pursue(start + "scan " + source) {
			if output := result.Stdout + result.Stderr; strings.Contains(output, "`stack-doctor ") {
				t.Errorf("a quoted command would not work: %s", result)
			}
		}
		p.WantPlan()
	}
	p.Paste("pulumi stack export --stack dev | " + start + "scan").Exits(2).Says("does not pass on a pipe")
	p.Run("sh", "-c", start+"edit protect --name role --stack dev --write").Exits(2).Says("pass --yes")
}
