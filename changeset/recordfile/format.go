package recordfile

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

type format int

const (
	formatJSON format = iota + 1
	formatYAML
	formatZone
)

// yamlStart matches a directive, a document marker, a list item or a key.
var yamlStart = regexp.MustCompile(`^(%|---|[-?](\s|$)|[^;\s]+\s*:(\s|$))`)

func formatOf(name, text string) format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		return formatJSON
	case ".yaml", ".yml":
		return formatYAML
	}
	bracketed := formatJSON
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "":
		case line[0] == '#':
			bracketed = formatYAML // JSON has no comments
		case line[0] == '{' || line[0] == '[':
			return bracketed
		case yamlStart.MatchString(line):
			return formatYAML
		default:
			return formatZone
		}
	}
	return formatYAML // only comments
}

// lookalikes are files that get passed as a zone by mistake, most telling
// sign first.
var lookalikes = []struct {
	sign *regexp.Regexp
	what string
}{
	{regexp.MustCompile(`AWSTemplateFormatVersion|AWS::Route53::`), "a CloudFormation template"},
	{regexp.MustCompile(`aws_route53_|"terraform_version"`), "a Terraform file"},
	{regexp.MustCompile(`(?m)^\s*D\(|NewRegistrar\(|"dns_providers"`), "a DNSControl file"},
	{regexp.MustCompile(`(?im)^[^;\n]*\b(Changes|ChangeBatch|ResourceRecordSet)"?\s*:`), "a change batch"},
	{regexp.MustCompile(`\bapiVersion"?:`), "a Kubernetes manifest"},
	{regexp.MustCompile(`\bHostedZones?"?:`), "a description of hosted zones"},
	{regexp.MustCompile(`(?m)^RESOURCERECORDSETS\t|\| +ListResourceRecordSets +\|`), "the AWS CLI's text or table output"},
	{regexp.MustCompile(`(?m)^[ -]+type: .+\n\s+values?:|^[ -]+ttl: .+\n\s+type: `), "an octoDNS zone"},
}

// withLookalike adds to err what the text seems to be instead of a zone. It
// only ever explains a refusal, so a wrong guess does no harm.
func withLookalike(text string, err error) error {
	head := text[:min(len(text), 64<<10)]
	for _, l := range lookalikes {
		if l.sign.MatchString(head) {
			e := located(0, err)
			e.Err = fmt.Errorf("this looks like %s, not a JSON or YAML listing of record sets or a zone file (%w)", l.what, e.Err)
			return e
		}
	}
	return err
}
