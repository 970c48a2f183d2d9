encoding = "UTF8"
