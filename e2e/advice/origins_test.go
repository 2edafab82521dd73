package advice

const (
	usesOtherStack = `
net: {type: "pulumi:pulumi:StackReference", properties: {name: organization/shop/net}}
role: {type: "aws:iam/role:Role", properties: {target: "${net.outputs[\"subnet\"]}"}, options: {}}`
	secretTwo = `target: {"fn::secret": two}`
)

// publish gives the stack net an output.
func publish(p *project, subnet string) {
	program := p.Read("Pulumi.yaml")
	p.Write("Pulumi.yaml", "name: shop\nruntime: yaml\noutputs:\n  subnet: "+subnet+"\n")
	p.Pulumi("up", "--yes", "--skip-preview", "--stack", "net")
	p.Write("Pulumi.yaml", program)
}

var ignoreTarget = changeProgram("ignore", "in ignoreChanges", "options: {", "options: {ignoreChanges: [target]")

// origins are the changes that come from somewhere else than an edit of the value.
var origins = []Scenario{
	{
		Cause: "property-changed", Name: "from a stack reference", Forms: []Form{NoState},
		Arrange: func(p *project) {
			p.Pulumi("stack", "init", "net", "--secrets-provider", "hashivault://test")
			publish(p, "one")
			p.Deploy(usesOtherStack)
			publish(p, "two")
		},
		Ways: []Way{ignoreTarget, {Name: "old output", Take: func(u *User) {
			u.Says("comes from the stack reference net, which reads organization/shop/net")
			publish(u.Project, "one")
		}}},
	},
	{
		Cause: "property-changed", Name: "recorded by an import", Program: fixedRole("name: fixed, target: one", ""),
		Arrange: func(p *project) {
			p.Pulumi("state", "delete", "--yes", roleURN)
			p.Pulumi("import", "aws:iam/role:Role", "role", "fixed", "-y", "--protect=false", "--generate-code=false")
			Edit(p, ", target: one", "")
		},
		Ways: []Way{
			ignoreTarget, changeProgram("set it", "an import recorded it", "name: fixed", "name: fixed, target: one"),
		},
	},
	{
		Cause: "property-changed", Name: "letter case", Program: fixedRole("target: One", ""),
		Arrange: edit("t: One", "t: one"), Forms: []Form{Live, DiffAlone},
		Ways: []Way{ignoreTarget, changeProgram("spell it", "only the letter case differs", "t: one", "t: One")},
	},
	{
		Cause: "property-changed", Name: "a secret", Program: fixedRole("target: one", ""),
		Arrange: edit("target: one", secretTwo),
		Ways:    []Way{ignoreTarget, changeProgram("old value", "only the secrecy changed", secretTwo, "target: one")},
	},
	{
		Cause: "property-changed", Name: "replaceOnChanges", Program: fixedRole("note: one", onNote),
		Arrange: edit("e: one", "e: two"),
		Ways:    []Way{changeProgram("in place", "take it out of replaceOnChanges", onNote, "")},
	},
	{
		Cause: "provider-changed", Name: "a setting is removed",
		Arrange: func(p *project) {
			p.Pulumi("config", "set", "aws:region", "eu-west-1")
			p.Deploy(shop)
			p.Pulumi("config", "rm", "aws:region")
		},
		Forms: []Form{Live, Export},
	},
}
