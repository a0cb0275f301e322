package web_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

func TestAPhotoIsSentAndItsMessageCanBeEdited(t *testing.T) {
	n := openNotebook(t, use("saveNote", `{"text":"milk"}`), use("saveNote", `{"text":"eggs"}`), say("A grey square."))
	n.model.Images = true
	var photo bytes.Buffer
	path, archive := filepath.Join(t.TempDir(), "照片.png"), filepath.Join(t.TempDir(), "a.zip")
	if png.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 30))) != nil || os.WriteFile(archive, []byte("PK\x00"), 0o600) != nil ||
		os.WriteFile(path, append(photo.Bytes(), make([]byte, 3<<20)...), 0o600) != nil {
		t.Fatal("the files cannot be written")
	}
	b := n.Browser(t)
	b.Go("/chat/notes")
	b.Upload("#files", archive)
	b.Click("#send")
	b.WaitText(".form-error", "a.zip cannot be attached")
	b.Click("#detach")
	b.Upload("#files", path)
	b.WaitText("#attached", "照片.png")
	b.Shots("attached")
	b.Click("#send")
	b.WaitTrue(`document.querySelector(".files img")?.naturalWidth === 40 && document.getElementById("attached").hidden`)
	b.ClickText(".draft button", "Confirm")
	b.WaitCount(".draft.committed", 1)
	b.Say("And eggs")
	b.WaitText(".draft.pending", "eggs")

	b.Click(".turn:first-of-type .edit")
	b.Fill(".editor textarea", "What is this?")
	b.Shots("editing")
	b.Click(".editor .primary")
	b.WaitText(".turn:last-of-type", "A grey square.")
	b.WaitCount(".question", 1)
	b.WaitCount(".files img", 1)
	b.WaitCount(".draft", 1)
	b.WaitCount(".draft.committed", 1)
	b.Shots("edited")
	n.wantNotes("milk")
}
