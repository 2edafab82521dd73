package providers

import (
	"github.com/stack-doctor/stack-doctor/e2e/advice"
	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

const suffix = `suffix: {type: "random:index/string:String", properties: {length: 8, special: false}}`

var previewOnly = []string{"preview"}

func upgradeRandom(p *harness.Project) {
	p.UseTerraform("random", "3.9.0")
	up(p, "--refresh", "--run-program")
}

// misshape gives an output the form that another version may have stored. Such old entries have no delta.
func misshape(key string, value any) func(*harness.Project) {
	return func(p *harness.Project) {
		upgradeRandom(p)
		p.Corrupt(func(d *harness.Deployment) {
			d.Find("suffix").Outputs[key] = value
			delete(d.Find("suffix").Outputs, snapshot.RawStateDelta)
		})
	}
}

var errorScenarios = []advice.Scenario{
	{
		Cause: "provider-downgraded", Program: suffix, Fails: previewOnly,
		Forms: []advice.Form{advice.Live, advice.DiffAndState},
		Arrange: func(p *harness.Project) {
			upgradeRandom(p)
			p.UseTerraform("random", "3.1.0")
		},
		Ways: []advice.Way{
			{Option: "stay on the older version"},
			{Name: "the newer version", Take: func(u *advice.User) {
				u.Says("The state has the provider in version 3.9.0")
				u.UseTerraform("random", "3.9.0")
			}},
		},
	},
	{
		Cause: "state-undecodable", Program: suffix, Fails: previewOnly, Arrange: misshape("keepers", "none"),
		Ways: []advice.Way{
			{Option: "give the property its value", Take: func(u *advice.User) { u.Option("JSON-VALUE", "null") }},
			{Option: "remove the property", Take: func(u *advice.User) {
				u.Once(u.Quoted("pulumi refresh --preview-only")).Exits(1).Says(`property "keepers"`)
				u.Option()
				u.Prose("pulumi refresh --run-program")
			}},
		},
	},
	{
		Cause: "plugin-missing", Name: "under a parameter", Program: suffix, Fails: []string{"refresh", "--yes"},
		Arrange: func(p *harness.Project) {
			p.Corrupt(func(d *harness.Deployment) {
				d.Find("default_3_1_0").Inputs[snapshot.PluginSettings].(statetest.Map)["version"] = "0.9.0"
			})
		},
		Ways: []advice.Way{
			{Option: "use another version", Take: func(u *advice.User) { u.Option("VERSION", "1.0.0") }},
			{Option: "download it from another URL", Take: func(u *advice.User) {
				u.Option("URL", "https://plugins.example")
				u.TryPulumi("refresh", "--yes").Says("from https://plugins.example")
				up(u.Project) // the program's version takes its place
			}},
		},
	},
}
