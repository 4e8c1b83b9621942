package page

import "strings"

// Device names the browser well enough to tell a person's sessions apart.
func (r *Request) Device() string {
	first := func(marksAndNames ...string) string {
		for i := 0; i < len(marksAndNames); i += 2 {
			if strings.Contains(r.HTTP.UserAgent(), marksAndNames[i]) {
				return marksAndNames[i+1]
			}
		}
		return ""
	}
	browser := first("Edg", "Edge", "Firefox", "Firefox", "Chrome", "Chrome", "CriOS", "Chrome", "Safari", "Safari")
	system := first("iPhone", "iPhone", "iPad", "iPad", "Android", "Android", "Windows", "Windows", "Mac", "Mac", "CrOS", "ChromeOS", "Linux", "Linux")
	return strings.Trim(browser+", "+system, ", ")
}
