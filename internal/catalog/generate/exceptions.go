package main

import "github.com/stack-doctor/stack-doctor/internal/catalog"

// exception is a fact about one input that the typings do not show.
type exception struct {
	token, input string
	shape        catalog.Shape
	// from marks a From: default.
	from bool
	// never marks an input that a rule finds but the provider does not autoname.
	never bool
	// since is the first major that autonames the input, if it was already optional before.
	since int
}

// exceptions are model-derived from the providers' source.
var exceptions = []exception{
	// Inputs other than name.
	{token: "aws:cloudwatch/eventTarget:EventTarget", input: "targetId"},
	{token: "aws:codedeploy/deploymentConfig:DeploymentConfig", input: "deploymentConfigName", from: true},
	{token: "aws:ec2/keyPair:KeyPair", input: "keyName"},
	{token: "aws:efs/fileSystem:FileSystem", input: "creationToken"},
	{token: "aws:eks/fargateProfile:FargateProfile", input: "fargateProfileName"},
	{token: "aws:eks/nodeGroup:NodeGroup", input: "nodeGroupName"},
	{token: "aws:elasticache/cluster:Cluster", input: "clusterId"},
	{token: "aws:elasticache/replicationGroup:ReplicationGroup", input: "replicationGroupId"},
	{token: "aws:elasticsearch/domain:Domain", input: "domainName"},
	{token: "aws:lambda/permission:Permission", input: "statementId"},
	{token: "aws:mq/broker:Broker", input: "brokerName"},
	{token: "aws:msk/cluster:Cluster", input: "clusterName"},
	{token: "aws:msk/serverlessCluster:ServerlessCluster", input: "clusterName"},
	{token: "aws:opensearch/domain:Domain", input: "domainName"},
	{token: "aws:rds/instance:Instance", input: "identifier", shape: catalog.ResizedHex},
	{token: "aws:s3/bucket:Bucket", input: "bucket"},
	{token: "aws:s3/bucketObject:BucketObject", input: "key", shape: catalog.Plain, from: true},
	{token: "aws:s3/bucketObjectv2:BucketObjectv2", input: "key", shape: catalog.Plain, from: true},
	{token: "aws:s3/bucketV2:BucketV2", input: "bucket"},
	{token: "google-native:cloudkms/v1:CryptoKey", input: "cryptoKeyId"},
	{token: "google-native:cloudkms/v1:EkmConnection", input: "ekmConnectionId"},
	{token: "google-native:cloudkms/v1:ImportJob", input: "importJobId"},
	{token: "google-native:cloudkms/v1:KeyRing", input: "keyRingId"},

	// Names with their own default or shape.
	{token: "aws:appsync/dataSource:DataSource", input: "name", from: true},
	{token: "aws:appsync/function:Function", input: "name", from: true},
	{token: "aws:athena/database:Database", input: "name", from: true},
	{token: "aws:glue/catalogDatabase:CatalogDatabase", input: "name", shape: catalog.Letters, from: true},
	{token: "aws:glue/catalogTable:CatalogTable", input: "name", shape: catalog.Letters, from: true},
	{token: "aws:iot/topicRule:TopicRule", input: "name", shape: catalog.Plain},
	{token: "aws:lex/bot:Bot", input: "name", shape: catalog.Letters, from: true},
	{token: "aws:lex/botAlias:BotAlias", input: "name", shape: catalog.Letters, from: true},
	{token: "aws:lex/intent:Intent", input: "name", shape: catalog.Letters, from: true},
	{token: "aws:lex/slotType:SlotType", input: "name", shape: catalog.Letters, from: true},

	// Optional names that get no default.
	{token: "aws:rds/instance:Instance", input: "name", never: true}, // the database's name
}
