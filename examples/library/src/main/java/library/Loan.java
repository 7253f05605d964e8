package library;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/** One book, in one reader's hands. */
public class Loan {
    private final Book book;
    private final String reader;
    private LocalDate dueDate;

    public Loan(Book book, String reader, LocalDate dueDate) {
        this.book = book;
        this.reader = reader;
        this.dueDate = dueDate;
    }

    public Book getBook() {
        return book;
    }

    public String getReader() {
        return reader;
    }

    public LocalDate getDueDate() {
        return dueDate;
    }

    /** Moves the due date on by some weeks. */
    public void renew(int weeks) {
        dueDate = dueDate.plusWeeks(weeks);
    }

    public boolean isOverdue(LocalDate today) {
        return today.isAfter(dueDate);
    }

    public long daysLate(LocalDate today) {
        return Math.max(0, ChronoUnit.DAYS.between(dueDate, today));
    }
}
