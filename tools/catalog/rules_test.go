package main

import "testing"

func TestBridgedRule(t *testing.T) {
	f := files{}.
		add("p:m:Deprecated", "/** @deprecated Going away. */", "name?").
		add("p:m:Nested", "tags?: pulumi.Input<{", "    name?: pulumi.Input<string>;", "}>;  ").
		add("p:m:NewStyle", "name?: pulumi.Input<string | undefined>;").
		add("p:m:Object", "name?: pulumi.Input<inputs.m.Name>;").
		add("p:m:OldStyle", "readonly name?: pulumi.Input<string>;").
		add("p:m:OutputOnly", "size?").
		add("p:m:Prefixed", "name?", "namePrefix?", "keyPrefix?").
		add("p:m:Renamed", "/** @deprecated Use `name`. */", "groupId?", "name?").
		add("p:m:Required", "name")
	wantRows(t, []sdk{f.sdk(t, 1, bridgedFields)}, nil,
		"p:m:Deprecated", "p:m:Nested", "p:m:NewStyle|name|hex", "p:m:Object", "p:m:OldStyle|name|hex",
		"p:m:OutputOnly", "p:m:Prefixed|name|hex|namePrefix", "p:m:Renamed|name|hex|groupId", "p:m:Required")
}

func TestGCPRuleLeavesOutIAM(t *testing.T) {
	f := files{}.add("p:m:DenyPolicy", "name?").add("p:m:JobIAMBinding", "name?").add("p:m:JobIamMember", "name?")
	wantRows(t, []sdk{f.sdk(t, 1, gcpFields)}, nil, "p:m:DenyPolicy|name|hex", "p:m:JobIAMBinding", "p:m:JobIamMember")
}

func TestAWSNativeRule(t *testing.T) {
	f := files{}.
		add("p:m:BigJobQueue", "queueName?", "jobQueueName?").
		add("p:m:LogGroup", "logGroupName?", "groupName?").
		add("p:m:Rule", "name?", "ruleName?").
		add("p:m:ScalingPolicy", "policyName?", "clusterName?").
		add("p:m:Stage", "name", "stageName?")
	wantRows(t, []sdk{f.sdk(t, 1, awsNativeFields)}, nil,
		"p:m:BigJobQueue", "p:m:LogGroup|logGroupName|resized", "p:m:Rule|name|resized",
		"p:m:ScalingPolicy|policyName|resized", "p:m:Stage")
}

func TestGoogleNativeRule(t *testing.T) {
	f := files{}.add("p:m:Job", "name?").add("p:m:Topic", "name?").add("p:m:TopicIamPolicy", "name?")
	f["m/Job.d.ts"] = "/**\n * Auto-naming is currently not supported for this resource.\n */\n" + f["m/Job.d.ts"]
	wantRows(t, []sdk{f.sdk(t, 0, googleNativeFields)}, nil, "p:m:Job", "p:m:Topic|name|hex", "p:m:TopicIamPolicy")
}

func TestAzureNativeRule(t *testing.T) {
	f := files{}.
		addAzure("p:m:Account", "resourceGroupName", "accountName?").
		addAzure("p:m:Ambiguous", "one?", "other?").
		addAzure("p:m:Child", "resourceGroupName", "accountName", "childName?").
		addAzure("p:m:Endpoint", "resourceGroupName", "accountName", "endpointName?").
		addAzure("p:m:Grant", "scope", "roleAssignmentName?").
		addAzure("p:m:Group", "resourceGroupName?").
		add("p:m:NoGetter", "name?").
		addAzure("p:m:Singleton", "resourceGroupName", "accountName").
		addAzure("p:m:lowerCase", "name?").
		addAzure("p:other:Extension", "resourceGroupName", "accountName", "ruleId?")
	wantRows(t, []sdk{f.sdk(t, 1, azureNativeFields)}, nil,
		"p:m:Account|accountName|hex", "p:m:Ambiguous", "p:m:Child|childName|plain", "p:m:Endpoint|endpointName|hex",
		"p:m:Grant|roleAssignmentName|uuid", "p:m:Group|resourceGroupName|hex", "p:m:NoGetter", "p:m:Singleton",
		"p:m:lowerCase|name|hex", "p:other:Extension|ruleId|hex")
}
