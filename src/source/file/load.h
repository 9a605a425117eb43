/* A dump as an image. */
#pragma once

#include "base/file.h"
#include "source/image/image.h"

/* A line of a few bytes can declare 255 ports, so the size of the file is no bound on memory. */
enum { FILE_PORT_LIMIT = 1 << 20 };

/* Turns what pdsh or a log put before each line into spaces. Fails if the lines are of several hosts. */
int file_blank_prefixes(struct file *file, struct error *error);

/* The output of ibnetdiscover or iblinkinfo. It changes the text. What is wrong in a dump that loads is its damage. */
struct image *image_of_dump(struct file *file, struct error *error);
