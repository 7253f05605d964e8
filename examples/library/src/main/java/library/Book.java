package library;

public record Book(String isbn, String title, String author, int year) {}
