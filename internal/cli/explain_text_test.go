package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// shown returns a step as `pulumi preview --diff` prints it. id is empty for a create.
func shown(op, typ, name, id string, lines ...string) string {
	mark := map[string]string{"replace": "+-", "update": "~ ", "create": "+ ", "delete": "- "}[op]
	text := fmt.Sprintf("    %s%s: (%s)\n", mark, typ, op)
	if id != "" {
		text += "        [id=" + id + "]\n"
	}
	text += "        [urn=urn:pulumi:dev::shop::" + typ + "::" + name + "]\n"
	for _, line := range lines {
		text += "      " + line + "\n"
	}
	return text
}

// verdicts returns explain's answer for a text as "kind verdict name > affected; ...".
func verdicts(t *testing.T, text string) string {
	t.Helper()
	r := pipe(t, []byte(text), "explain", "--format", "json").exits(1)
	parts := strings.Split(causes(r), "; ")
	for i, cause := range decode[struct{ Causes []struct{ Verdict string } }](r).Causes {
		parts[i] = strings.Replace(parts[i], " ", " "+cause.Verdict+" ", 1)
	}
	return strings.Join(parts, "; ")
}

const (
	permission = "aws:lambda/permission:Permission"
	eksCluster = "aws:eks/cluster:Cluster"
	deployment = "kubernetes:apps/v1:Deployment"
	newSuffix  = `~ name: "api-1a2b3c4" => "api-5e6f7a8"`
	newID      = `~ id  : "api-1a2b3c4" => output<string>`
)

func replacedRole(lines ...string) string {
	return shown("replace", statetest.Role, "api", "api-1a2b3c4", lines...)
}

func TestADiffAloneTellsALostNameFromAConsequence(t *testing.T) {
	user := func(change string) string { return shown("replace", permission, "user", "user-1", change) }
	for _, c := range []struct{ name, text, want string }{
		{"a new suffix", replacedRole(newSuffix), "autoname-missing state-damage api"},
		{
			"what holds the name", replacedRole(newSuffix) + user(`~ role: "api-1a2b3c4" => "api-5e6f7a8"`),
			"autoname-missing state-damage api > user",
		},
		{
			"what holds it in an ARN",
			replacedRole(newSuffix) + user(`~ role: "arn:aws:iam::1:role/api-1a2b3c4" => output<string>`),
			"autoname-missing state-damage api > user",
		},
		{
			"a change of its own beside it", replacedRole(newSuffix) + user(`~ action: "read" => "write"`),
			"autoname-missing state-damage api; property-changed real user",
		},
		{"a new ID beside it", replacedRole(newID, newSuffix), "replace-flag uncertain api"},
		{
			"a real change, with the whole object shown",
			replacedRole(newSuffix, `~ path: "/" => "/x/"`, `  size: 1`), "property-changed uncertain api",
		},
		{
			"a change beside it, from a provider that lists them", replacedRole(newSuffix, `~ path: "/" => "/x/"`),
			"autoname-missing state-damage api",
		},
		{
			"the same from any provider", shown("replace", "acme:index:Api", "api", "1", newSuffix, `~ size: 1 => 2`),
			"autoname-missing uncertain api",
		},
		{"a chosen name", replacedRole(`~ name: "api-1a2b3c4" => "api-prod"`), "property-changed real api"},
		{
			"only the dependent", user(`~ role: "api-1a2b3c4" => "api-5e6f7a8"`), "property-changed uncertain user",
		},
		{
			"no URN", "+-" + statetest.Role + ": (replace)\n  " + newSuffix, "autoname-missing uncertain unnamed-1",
		},
		{"a new image", user(`~ ami: "ami-0a1b2c3d" => "ami-9f8e7d6c"`), "property-changed real user"},
		{"no change at all", replacedRole(), "unexplained uncertain api"},
	} {
		same(t, c.name, verdicts(t, c.text), c.want)
	}
}

func TestASelectorIsFoundInALargeDiff(t *testing.T) {
	lines := []string{`~ apiVersion: "extensions/v1beta1" => "apps/v1"`, "~ metadata: {", "    ~ labels: {"}
	for i := range 200 {
		lines = append(lines, fmt.Sprintf(`        ~ label%d: "old" => "new"`, i))
	}
	lines = append(lines, "      }", "  }", "~ spec: {")
	lines = append(lines, "    + selector: {", "        + matchLabels: {", `            + app: "web"`,
		"          }", "      }", "  }")
	text := shown("replace", deployment, "web", "default/web", lines...)
	same(t, "an added selector", verdicts(t, text), "defaulted-selector uncertain web")
	pipe(t, []byte(text), "explain").says("--urn urn:pulumi:dev::shop::kubernetes:extensions/v1beta1:Deployment::web")

	text = shown("replace", deployment, "web", "default/web", "~ spec: {", "    ~ selector: {",
		"        ~ matchLabels: {", `            + tier: "edge"`, "          }", "      }", "  }")
	same(t, "a label added to a selector", verdicts(t, text), "property-changed real web")
}

func TestAnUnknownSettingIsBlamedOnlyOnWhatIsUpdated(t *testing.T) {
	const reference = "urn:pulumi:dev::shop::pulumi:providers:kubernetes::k8s::"
	const newProvider = "  [provider: " + reference + "1 => " + reference + "output<string>]"
	inside := shown("replace", "pulumi:providers:kubernetes", "k8s", "1", `~ kubeconfig: "{}" => output<string>`) +
		shown("replace", deployment, "web", "default/web", newProvider)
	updated := func(typ, name string) string { return shown("update", typ, name, name, `~ note: "a" => "b"`) }
	replaced := shown("replace", eksCluster, "old", "old", `~ name: "a" => "b"`)
	for _, c := range []struct {
		name, text, want string
		advisesUpdate    bool
	}{
		{
			"the only update", updated(statetest.Role, "main") + "Resources:\n    ~ 1 to update\n    +-2 to replace\n",
			"provider-config-unknown uncertain main > k8s > web", true,
		},
		{"in a fragment", updated(statetest.Role, "main"), "provider-config-unknown uncertain k8s > web", false},
		{
			"a database's cluster", updated("aws:rds/cluster:Cluster", "orders"),
			"provider-config-unknown uncertain k8s > web", false,
		},
		{
			"a cluster among updates", updated(statetest.Role, "role") + updated(eksCluster, "main"),
			"provider-config-unknown uncertain main > k8s > web", true,
		},
		{
			"a cluster that is replaced", updated(statetest.Role, "role") + replaced,
			"property-changed real old > k8s > web", false,
		},
		{
			"either", updated(eksCluster, "main") + replaced,
			"property-changed real old; provider-config-unknown uncertain k8s > web", false,
		},
		{"no source", "", "provider-config-unknown uncertain k8s > web", false},
	} {
		same(t, c.name, verdicts(t, c.text+inside), c.want)
		said := pipe(t, []byte(c.text+inside), "explain").stdout
		same(t, c.name+": skips a preview", strings.Contains(said, "--skip-preview"), c.advisesUpdate)
		same(t, c.name+": pins the cluster", strings.Contains(said, "clusterIdentifier"), c.advisesUpdate)
	}
}

func TestTextExitsWith0OnlyOnItsOwnSummary(t *testing.T) {
	update := shown("update", statetest.Role, "api", "api-1a2b3c4", `~ note: "a" => "b"`)
	explain := func(text string) result { return pipe(t, []byte(text), "explain") }
	explain(update + "Resources:\n    ~ 1 to update\n    3 unchanged\n").exits(0).says("nothing is replaced or deleted")
	explain(update).exits(2).says("only a part of the plan")
	explain(update+"Resources:\n    ~ 1 to update\n    +-2 to replace\n    3 changes. 3 unchanged\n").exits(1).
		says("2 to replace", "a part of the text is missing")
	explain("Good morning. Is production down?\n").refuses()
}

func TestTextIsEvidenceForFixOnlyWhereTheStateAgrees(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	s.Custom("acme:index:Queue", "jobs", "1", object{}, object{"name": "prod-jobs-x7k2p"})
	with := func(id string, lines ...string) int {
		write(t, "ci.log", shown("replace", "acme:index:Queue", "jobs", id, lines...))
		return len(findings(t, s.Export(), "--preview", "ci.log"))
	}
	const renewed = `~ name: "prod-jobs-x7k2p" => "prod-jobs-m3q9z"`
	same(t, "a new random part", with("1", renewed), 1)
	same(t, "another object", with("3", renewed), 0)
	same(t, "a forced replacement", with("1", `~ id: "1" => output<string>`, renewed), 0)
	same(t, "a chosen name", with("1", `~ name: "prod-jobs-x7k2p" => "jobs"`), 0)
}

func TestNoSecretOfAPasteIsPrinted(t *testing.T) {
	const old, next = "hunter2-old-value", "hunter2-new-value"
	change := func(key string) string { return fmt.Sprintf(`~ %s: %q => %q`, key, old, next) }
	for name, text := range map[string]string{
		"a password":   replacedRole(change("masterPassword")),
		"a nested one": replacedRole("~ auth: {", "    "+change("clientSecret"), "  }"),
		"an added one": replacedRole("+ auth: {", `    + token: "`+next+`"`, "  }"),
		"a variable": replacedRole("~ env: [", "    ~ [0]: {", `            name : "DB_PASSWORD"`,
			"          "+change("value"), "        }", "  ]"),
		"a variable whose name is not shown": replacedRole("~ environment: {", "    "+change("DB_PASSWORD"), "  }"),
		"a value whose name is not shown": replacedRole("~ env: [", "    ~ [0]: {", "          "+change("value"),
			"        }", "  ]"),
		"short and shared keys": replacedRole(change("masterPwd"), change("pwd"), change("tunnel1PresharedKey")),
		"a copy of one": replacedRole(change("password"),
			fmt.Sprintf(`~ url: "db://x/?p=%s" => "db://x/?p=%s"`, old, next)),
		"a Secret's data": shown("replace", "kubernetes:core/v1:Secret", "s", "default/s",
			"~ stringData: {", "    "+change("a"), "  }"),
		"a provider's setting": shown("replace", "pulumi:providers:acme", "p", "1", change("login")),
		"an error": replacedRole(change("password")) + "Diagnostics:\n  aws:iam:Role (api):\n" +
			"    error: the value " + next + " is too weak\n",
	} {
		for _, format := range []string{"text", "json", "markdown"} {
			r := pipe(t, []byte(text), "explain", "--format", format, "--verbose")
			if r.code == 0 || r.stdout == "" || strings.Contains(r.output(), "hunter2") {
				t.Errorf("%s: %s", name, r)
			}
		}
	}
}

func TestAnotherChangeBesideALostNameIsShown(t *testing.T) {
	other := shown("replace", statetest.Role, "web", "1", `~ name: "web-1a2b3c4" => "web-5e6f7a8"`)
	r := pipe(t, []byte(replacedRole(newSuffix, `~ path: "/" => "/x/"`)+other), "explain").
		says(`path: "/" => "/x/"`, "may force a replacement too", "if the program itself gives this name")
	same(t, "promises that nothing else changes", strings.Contains(r.output(), "Nothing needs to change"), false)
}

func TestProgressLinesSayWhatTheStateLacks(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, _ := shop()
	write(t, "state.json", healthy)
	pipe(t, []byte(" +- aws:s3:Bucket logs replace [diff: ~bucket]\n"), "explain", "--state", "state.json").exits(1).
		says("the type and the name of logs", "another stack")
}
