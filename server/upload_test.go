package server_test

import (
	"archive/zip"
	"io"
	"mime/multipart"
	"os"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server"
)

// form returns a visitor and a body that upload files, given as names and contents.
func (v *visitor) form(files ...string) (*visitor, string) {
	var body strings.Builder
	w := multipart.NewWriter(&body)
	for i := 0; i < len(files); i += 2 {
		file, err := w.CreateFormFile("file", files[i])
		v.must(err)
		_, err = io.WriteString(file, files[i+1])
		v.must(err)
	}
	v.must(w.Close())
	return v.with("Content-Type", w.FormDataContentType()), body.String()
}

func (s *site) zip(files ...string) string {
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for i := 0; i < len(files); i += 2 {
		file, err := w.Create(files[i])
		s.must(err)
		_, err = io.WriteString(file, files[i+1])
		s.must(err)
	}
	s.must(w.Close())
	return archive.String()
}

const upload = "POST /api/imports/files"

func TestUploads(t *testing.T) {
	s := newSite(t, server.Config{Limits: server.Limits{Body: 100, Upload: 10_000}})
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	ann := s.owner()
	for _, c := range []struct {
		query  string
		files  []string
		status int
		want   string
	}{
		{"", []string{"讲义.md", "one"}, 200, "讲义.md from upload:讲义.md, 讲义.md=one"},
		{"", []string{"go/b/2.md", "two", "go/1.md", "one"}, 200, "go from upload:go, 1.md=one, b/2.md=two"},
		{"", []string{"b.md", "two", "a.md", "one"}, 200, "a.md from upload:a.md:b.md, a.md=one, b.md=two"},
		{"?name=Maths", []string{"a.md", "one"}, 200, "Maths from upload:Maths, a.md=one"},
		{"", []string{"c.ZIP", s.zip("go/1.md", "one", "__MACOSX/go/._1.md", "junk")}, 200, "go from upload:go, 1.md=one"},
		{"", []string{"c.zip", s.zip("\xbd\xb2\xd2\xe5.md", "one", "b.md", "two")}, 200, "c from upload:c.zip, b.md=two, 讲义.md=one"},
		{"", []string{"c.zip", s.zip("a.md", "one", "a.md", "two")}, 422, "not a whole zip"},
		{"", []string{"c.zip", s.zip(strings.Repeat("a/", 2000)+"b.md", "one")}, 422, "not a whole zip"},
		{"", []string{"c.zip", "not a zip"}, 422, "not a whole zip"},
		{"", []string{"c.zip", s.zip("a.md", strings.Repeat("x", 10_001))}, 413, "10000 B"},
		{"", []string{"a.md", strings.Repeat("x", 10_001)}, 413, "10000 B"},
		{"", []string{"../a.md", "one"}, 422, "../a.md"},
		{"", []string{"/a.md", "one"}, 422, "/a.md"},
		{"", []string{"a.md", "one", "a.md", "two"}, 422, "twice"},
		{"", nil, 422, "at least one file"},
	} {
		v, body := ann.form(c.files...)
		v.want(c.status, upload+c.query, body).has(c.want)
		equal(t, v.send(upload+c.query, io.MultiReader(strings.NewReader(body))).status, c.status)
	}

	v, body := ann.form("a.md", "one", "b.md", "two")
	equal(t, types(v.with("Accept", "text/event-stream").ok(upload, body).has(`{"done":2,"total":2}`).events()), "progress progress report")
	v.want(422, upload, body[:len(body)-70]).has("incomplete")
	v.want(404, "POST /api/imports/missing", body)
	v, body = s.program(s.account("vic", "home", kaopu.RoleViewer), server.Grant{}).form("a.md", "one")
	v.want(403, upload, body)

	s.http.Close() // It waits for the handlers.
	left, err := os.ReadDir(scratch)
	s.must(err)
	equal(t, len(left), 0)
}

func TestAnUploadThatWouldRemoveSomethingNeedsAChoice(t *testing.T) {
	v, body := newSite(t, server.Config{}).owner().form("a.md", "one")
	const taken = upload + "?name=taken"
	v.want(409, taken, body).has(`"removed":["old.md"],"choices":["replace","add","both"]`)
	v.with("Accept", "text/event-stream").ok(taken, body).has(`"conflict":`)
	v.want(409, taken+"&existing=replace&seen=another", body)
	v.want(422, taken+"&existing=merge", body)
	v.ok(taken+"&existing=replace", body).has(`"removedNames":["old.md"]`)
}
