package webtest

import (
	"bytes"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"slices"
)

// Upload sends a form with a file in a field, and further names and values.
func (c *Client) Upload(path, field, name, data string, fields ...string) Page {
	c.site.t.Helper()
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	file, err := w.CreateFormFile(field, name)
	if err == nil {
		_, err = file.Write([]byte(data))
	}
	for pair := range slices.Chunk(fields, 2) {
		err = errors.Join(err, w.WriteField(pair[0], pair[1]))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		c.site.t.Fatal(err)
	}
	return c.Do(http.MethodPost, path, w.FormDataContentType(), &body)
}

// Fill gives fields values at once, by their names. It is quicker than [Browser.Type], and suits menus and dates.
func (b *Browser) Fill(fields ...string) *Browser {
	b.t.Helper()
	for pair := range slices.Chunk(fields, 2) {
		b.Eval(fmt.Sprintf(`document.getElementsByName(%q)[0].form.elements[%[1]q].value = %q`, pair[0], pair[1]))
	}
	return b
}

// Attach chooses a file of some text in a field.
func (b *Browser) Attach(field, name, text string) *Browser {
	b.t.Helper()
	b.Eval(fmt.Sprintf(`(() => {
		const chosen = new DataTransfer();
		chosen.items.add(new File([%q], %q));
		document.getElementsByName(%q)[0].files = chosen.files;
	})()`, text, name, field))
	return b
}
