set(library_folder src)
