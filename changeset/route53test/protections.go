package route53test

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/internal/strictzone"
)

const (
	protectionsPerRequest = 100
	protectionsPerPage    = 300
	maxProtectionComment  = 256

	codeProtectionBatch  = "InvalidResourceRecordSetProtectionBatch"
	codeProtectionExists = "ProtectionAlreadyExists"
)

type protection = types.ResourceRecordSetProtection

// Protect makes a zone reject every batch that would change the name and type,
// which need not have a record set yet. The rejection quotes the comment.
func (s *Server) Protect(zoneID, name string, typ types.RRType, comment string) error {
	return s.withZone(zoneID, func(z *zone) smithy.APIError {
		return z.protect([]protection{{RecordName: &name, RecordType: typ, Comment: &comment}})
	})
}

func (s *Server) createProtections(c *call) (reply, smithy.APIError) {
	return reply{}, c.zone.protect(c.body.NewProtections)
}

func (z *zone) protect(entries []protection) smithy.APIError {
	groups, err := z.protectionGroups(entries)
	if err != nil {
		return err
	}
	var failed []types.ProtectionError
	for i, g := range groups {
		if _, exists := z.Protections[g]; exists {
			failed = append(failed, entryError(entries[i], codeProtectionExists, "a protection already exists"))
		}
	}
	if len(failed) == len(entries) {
		return rejectEntries(codeProtectionExists, failed)
	}
	if len(failed) > 0 {
		return rejectEntries(codeProtectionBatch, failed)
	}
	for i, g := range groups {
		z.Protections[g] = aws.ToString(entries[i].Comment)
	}
	return nil
}

func (s *Server) deleteProtections(c *call) (reply, smithy.APIError) {
	entries := c.body.OldProtections
	groups, err := c.zone.protectionGroups(entries)
	if err != nil {
		return reply{}, err
	}
	var failed []types.ProtectionError
	for i, g := range groups {
		if _, exists := c.zone.Protections[g]; !exists {
			failed = append(failed, entryError(entries[i], "ProtectionNotFound", "no protection exists"))
		}
	}
	if len(failed) > 0 {
		return reply{}, rejectEntries(codeProtectionBatch, failed)
	}
	for _, g := range groups {
		delete(c.zone.Protections, g)
	}
	return reply{}, nil
}

// protectionGroups returns each entry's group, if all entries are valid.
func (z *zone) protectionGroups(entries []protection) ([]strictzone.Group, smithy.APIError) {
	if err := checkCount("Protections", len(entries), protectionsPerRequest); err != nil {
		return nil, err
	}
	var groups []strictzone.Group
	var failed []types.ProtectionError
	for _, entry := range entries {
		name, err := strictzone.ListedName(aws.ToString(entry.RecordName))
		g := strictzone.Group{Name: name, Type: entry.RecordType}
		var fault string
		switch {
		case err != nil:
			fault = err.Error()
		case !z.Contains(name):
			fault = "the name is not in zone " + z.Name()
		case !z.KnowsType(g.Type):
			fault = "the type cannot be protected"
		case slices.Contains(groups, g):
			fault = "the name and type appear more than once"
		case utf8.RuneCountInString(aws.ToString(entry.Comment)) > maxProtectionComment:
			fault = "the comment is too long"
		default:
			groups = append(groups, g)
			continue
		}
		failed = append(failed, entryError(entry, "InvalidInput", fault))
	}
	if len(failed) > 0 {
		return nil, rejectEntries(codeProtectionBatch, failed)
	}
	return groups, nil
}

func entryError(entry protection, code, fault string) types.ProtectionError {
	message := aws.ToString(entry.RecordName) + " " + string(entry.RecordType) + ": " + fault
	return types.ProtectionError{Code: &code, Message: &message, RecordName: entry.RecordName, RecordType: entry.RecordType}
}

func rejectEntries(code string, failed []types.ProtectionError) smithy.APIError {
	messages := make([]string, len(failed))
	for i, entry := range failed {
		messages[i] = *entry.Message
	}
	return protectionsError{apiError(code, strings.Join(messages, "; ")), failed}
}

func (s *Server) listProtections(c *call) (reply, smithy.APIError) {
	size, err := c.pageSize("maxresults", protectionsPerPage, protectionsPerPage)
	if err != nil {
		return reply{}, err
	}
	start, err := c.protectionsStart()
	if err != nil {
		return reply{}, err
	}
	groups := slices.SortedFunc(maps.Keys(c.zone.Protections), strictzone.Group.Compare)
	first, _ := slices.BinarySearchFunc(groups, start, strictzone.Group.Compare)
	var doc reply
	groups = groups[first:]
	if len(groups) > size {
		next := groups[size]
		doc.NextToken = base64.RawURLEncoding.EncodeToString([]byte(next.Name + " " + string(next.Type)))
		groups = groups[:size]
	}
	page := make([]protection, len(groups))
	for i, g := range groups {
		page[i] = protection{RecordName: &g.Name, RecordType: g.Type}
		if comment := c.zone.Protections[g]; comment != "" {
			page[i].Comment = &comment
		}
	}
	doc.Protections = &page
	return doc, nil
}

func (c *call) protectionsStart() (strictzone.Group, smithy.APIError) {
	token := c.query.Get("nexttoken")
	if token == "" {
		return c.startGroup()
	}
	text, err := base64.RawURLEncoding.DecodeString(token)
	name, typ, ok := strings.Cut(string(text), " ")
	if err != nil || !ok {
		return strictzone.Group{}, apiError("InvalidPaginationToken", "The token is not from an earlier response.")
	}
	return strictzone.Group{Name: name, Type: types.RRType(typ)}, nil
}
